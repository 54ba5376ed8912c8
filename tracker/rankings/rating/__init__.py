"""The rating engine: replays the plays, and keeps ratings and totals stored."""
