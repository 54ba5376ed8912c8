"""The whole installation as one file, which either database can write and read."""
