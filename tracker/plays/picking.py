"""The players to offer when seating a game."""

from datetime import timedelta
from typing import TypedDict
from zoneinfo import ZoneInfo

from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.utils import timezone

from games.variants import MAX_PLAYERS
from tracker.clubs.models import Club, Player
from tracker.clubs.text import ANONYMISED, sort_key
from tracker.plays.models import Action, Change, Kind, Seat

CHIPS = 12
MOST_CHIPS = 40
RECENT_PLAYS = 60
SUGGESTIONS = 1000
NIGHT_ENDS_AT = 12
"""The hour until which yesterday's players are still tonight's, for the morning after."""
_ONE_WRITE = timedelta(seconds=0.2)


class Picker(TypedDict):
    chips: list[str]
    """Tonight's players in the order they came, then other recent ones in the alphabet's."""
    names: dict[str, int]
    """All that typing can find, with their ids."""


def picker(club: Club) -> Picker:
    offered = worth_offering(club.players.active()).order_by("-id")
    recent_plays = list(club.plays.newest_first().values_list("pk", flat=True)[:RECENT_PLAYS])
    seats = Seat.objects.filter(play__in=recent_plays, player__in=offered)
    in_order = seats.order_by("play__played_on", "play__position", "player__sort_key")
    seated = list(in_order.values_list("player__name", "player", "play__played_on"))
    names = {name: pk for name, pk, _day in reversed(seated)}
    names |= dict(offered.values_list("name", "pk")[:SUGGESTIONS])
    now = timezone.localtime(timezone=ZoneInfo(club.timezone))
    since = (now - timedelta(hours=NIGHT_ENDS_AT)).date()
    tonight = [*dict.fromkeys(name for name, _pk, day in seated if day >= since)][:MOST_CHIPS]
    others = [name for name in names if name not in tonight][: max(CHIPS - len(tonight), 0)]
    return {"chips": tonight + sorted(others, key=sort_key), "names": names}


def worth_offering(players: QuerySet[Player]) -> QuerySet[Player]:
    """Without the anonymised, and without names whose plays were all corrected or deleted."""
    return players.exclude(name__regex=ANONYMISED).exclude(pk__in=_typos(players))


def _typos(players: QuerySet[Player]) -> list[int]:
    """Unlike someone added on purpose, a typo was logged with the play that named it."""
    arrival = Change.objects.filter(
        kind=Kind.PLAYER, object_id=OuterRef("pk"), action=Action.CREATED
    )[:1]
    next_play = Change.objects.filter(
        club=OuterRef("club"),
        kind=Kind.PLAY,
        number__range=(OuterRef("arrival"), OuterRef("arrival") + MAX_PLAYERS),
        at__lte=OuterRef("write_ended"),
    ).order_by("number")
    unseated = players.filter(~Exists(Seat.objects.filter(player=OuterRef("pk"))))
    found = unseated.annotate(
        arrival=Subquery(arrival.values("number")),
        write_ended=Subquery(arrival.values("at")) + _ONE_WRITE,
        next_play=Subquery(next_play.values("content")[:1]),
    )
    return [
        pk
        for pk, play in found.values_list("pk", "next_play")
        if play and any(seat["player"] == pk for seat in play["players"])
    ]
