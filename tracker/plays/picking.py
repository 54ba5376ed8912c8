"""The players to offer when seating a game."""

from tracker.clubs.models import Club, Player
from tracker.plays.models import Seat

CHIPS = 12
RECENT_PLAYS = 60
SUGGESTIONS = 1000


def picker(club: Club) -> dict[str, list[str]]:
    """`chips` are the most recent players, then the newest; `names` complete what is typed."""
    active = club.players.active()
    recent_plays = list(club.plays.newest_first().values_list("pk", flat=True)[:RECENT_PLAYS])
    seats = Seat.objects.filter(play__in=recent_plays).select_related("player")
    age = {play: index for index, play in enumerate(recent_plays)}
    seated: list[Player] = [seat.player for seat in sorted(seats, key=lambda s: age[s.play_id])]
    recent = [player.name for player in seated if not player.is_guest and not player.is_retired]
    newest = list(active.order_by("-id").values_list("name", flat=True)[:SUGGESTIONS])
    names = list(dict.fromkeys(recent + newest))
    return {"chips": names[:CHIPS], "names": names}
