"""Pictures of a leaderboard, a night or a player: for a link to unfold with, and to share."""
