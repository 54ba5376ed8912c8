"""What `topout serve` runs: granian speaks HTTP, and only whole requests get a thread."""
