"""A club's records of all time, each with its nearest rivals.

As in a night's recap, a rating or a chance counts only once its player is no longer provisional.
"""

from collections.abc import Iterable
from datetime import date
from typing import Any, NamedTuple

from django.db.models import Max, Min, OuterRef, Q, QuerySet, Subquery

from tracker.clubs.models import Club
from tracker.rankings.method import PROVISIONAL_PLAYS, rating_of
from tracker.rankings.models import RatedSeat, Season
from tracker.rankings.remembering import remembered
from tracker.rankings.rounding import rounded
from tracker.rankings.statistics.champions import with_leaders

PLACES = 3
SHORTEST_STREAK = 2
LATEST_SEASONS = 24

_ESTABLISHED = Q(number__gt=PROVISIONAL_PLAYS)


class Best(NamedTuple):
    """A player's own best, and the first play in which they reached it."""

    rank: int
    """Shared by figures that are shown as the same."""
    player: int
    name: str
    value: float
    play: int
    played_on: date


class ClubRecords(NamedTuple):
    longest_streak: list[Best]
    highest_rating: list[Best]
    biggest_upset: list[Best]


def club_records(club: Club) -> ClubRecords:
    """Reads every seat once, so nothing on the way of saving a play may ask for it."""
    return remembered(club, "records", lambda: _work_out(club))


def season_champions(club: Club) -> list[Season]:
    """Those of the latest seasons to end that had a champion."""
    over = club.seasons.filter(ends_on__lt=club.today()).order_by("-ends_on", "-id")
    return [one for one in with_leaders(club, list(over[:LATEST_SEASONS])) if one.champions]


def _work_out(club: Club) -> ClubRecords:
    seats = RatedSeat.objects.filter(_ESTABLISHED, player__in=club.standings.values("pk"))
    bests = list(
        seats.values_list("player").annotate(
            high=Max("mean"), low=Min("win_chance", filter=Q(winner=True))
        )
    )
    highest = sorted((-mean, player) for player, mean, _chance in bests)[:PLACES]
    least = sorted((chance, player) for player, _mean, chance in bests if chance)[:PLACES]
    ratings = (_first(player, mean=-mean) for mean, player in highest)
    upsets = (_first(player, win_chance=chance, winner=True) for chance, player in least)
    return ClubRecords(
        _ranked((seat, seat.streak, seat.streak) for seat in _longest_streaks(club)),
        _ranked((seat, rating_of(seat.mean), rounded(seat.rating)) for seat in ratings),
        _ranked((seat, seat.win_chance, rounded(100 * seat.win_chance)) for seat in upsets),
    )


def _longest_streaks(club: Club) -> QuerySet[RatedSeat]:
    """Of equal streaks, the earlier comes first."""
    streaky = club.standings.filter(best_streak__gte=SHORTEST_STREAK)
    lengths = streaky.order_by("-best_streak").values_list("best_streak", flat=True)[:PLACES]
    own = RatedSeat.objects.filter(player=OuterRef("pk"), streak=OuterRef("best_streak"))
    reached = streaky.filter(best_streak__gte=min(lengths, default=0)).values(
        seat=Subquery(own.order_by("number").values("pk")[:1])
    )
    seats = RatedSeat.objects.filter(pk__in=reached).select_related("player")
    return seats.order_by("-streak", "played_on", "position")[:PLACES]


def _first(player: int, **figures: Any) -> RatedSeat:
    seats = RatedSeat.objects.filter(_ESTABLISHED, player=player, **figures)
    return seats.select_related("player").earliest("number")


def _ranked(entries: Iterable[tuple[RatedSeat, float, object]]) -> list[Best]:
    """Each entry is a seat, its figure, and that as it is shown. The best comes first."""
    ranks: dict[object, int] = {}
    return [
        Best(
            ranks.setdefault(shown, place),
            *(seat.player_id, seat.player.name, value, seat.play_id, seat.played_on),
        )
        for place, (seat, value, shown) in enumerate(entries, start=1)
    ]
