from tracker.plays.admin import players, plays, variants

__all__ = ["players", "plays", "variants"]
