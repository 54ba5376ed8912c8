from tracker.plays.admin import log, players, plays, variants

__all__ = ["log", "players", "plays", "variants"]
