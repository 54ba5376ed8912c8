from tracker.clubs.admin import accounts, clubs, tokens

__all__ = ["accounts", "clubs", "tokens"]
