"""Webhooks and chat posts. The change log is the outbox, and each webhook is a cursor into it."""
