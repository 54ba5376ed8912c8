"""Can't Stop in plain Python, with no web framework."""
