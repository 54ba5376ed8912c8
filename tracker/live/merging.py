"""Follow a merge of two players at the live tables."""

from tracker.clubs.models import Player
from tracker.live.models import LiveSeat


def move_live_seats(player: Player, into: Player, **_signal: object) -> None:
    """Give one player's seats to another. Where both sat at one table, both seats stay."""
    shared = LiveSeat.objects.filter(player=into).values("game")
    LiveSeat.objects.filter(player=player).exclude(game__in=shared).update(player=into)
