"""A static ranking site for one club, built from Topout's API and rebuilt on its webhook."""
