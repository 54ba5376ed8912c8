"""Topout over HTTP at up to a million plays, beside a baseline and a floor."""
