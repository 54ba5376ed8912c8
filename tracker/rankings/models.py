from tracker.clubs.models import Player


class Standing(Player):
    """Gives the leaderboard its place in the admin."""

    class Meta:
        proxy = True
        verbose_name_plural = "leaderboard"
