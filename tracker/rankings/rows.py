"""A player's line on a leaderboard, and what puts one line above another."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.db.models import Count, F, Q, Sum

from tracker.clubs.models import Measure
from tracker.clubs.text import sort_key
from tracker.rankings.method import PROVISIONAL_PLAYS, deviation_of, rating_of
from tracker.rankings.rating.tallies import TWELFTHS, Score

_BELOW_EVERYONE = 1e12

SCORE_SUMS = {
    "plays": Count("*"),
    "wins": Count("winner", filter=Q(winner=True)),
    "expected_twelfths": Sum(TWELFTHS / F("player_count")),
    "placed": Count("place", filter=Q(places_known=True)),
    "place_total": Sum("place", filter=Q(places_known=True), default=0),
    "counted": Count("columns_claimed"),
    "column_total": Sum("columns_claimed", default=0),
}
"""`Totals.add` in SQL."""


@dataclass(kw_only=True)
class Row(Score):
    player: int
    name: str
    retired: bool = False
    rating: float
    deviation: float
    rated_plays: int
    """All their plays up to the period's end, selected or not."""
    rank: int = 0
    movement: int | None = 0
    """Places gained since before the latest night; None for a new entry."""

    @property
    def provisional(self) -> bool:
        return self.rated_plays < PROVISIONAL_PLAYS


def rank(rows: Iterable[Row], measure: Measure) -> list[Row]:
    """Sort the rows and number them. Equal values share a rank."""
    merit = _merit(measure)
    ranked = sorted(rows, key=lambda row: sort_key(row.name))
    ranked.sort(key=merit)
    number = 1
    for _equal, tied in groupby(ranked, merit):
        for row in (group := list(tied)):
            row.rank = number
        number += len(group)
    return ranked


def _merit(measure: Measure) -> Callable[[Row], float]:
    if measure == Measure.RATING:
        return lambda row: rating_merit(row.rating, row.rated_plays)
    return score_merit(measure)


def rating_merit(rating: float, rated_plays: int) -> float:
    """Lower is better. Rounded, since equal ratings may be reached by different sums."""
    return _BELOW_EVERYONE * (rated_plays < PROVISIONAL_PLAYS) - (rating * 1e6 + 0.5) // 1


def score_merit(measure: Measure) -> Callable[[Score], float]:
    """Lower is better."""
    value = attrgetter(measure)
    return lambda score: -value(score)


def make_row(player: int, score: Sequence[int], *state: Any) -> Row:
    """An unranked row from a player's id, their score and their state.

    `state` is their name, whether retired, their skill's mean and variance, and their rated plays.
    """
    name, retired, mean, variance, number = state
    return Row(
        *score,
        player=player,
        name=name,
        retired=bool(retired),
        rating=rating_of(mean),
        deviation=deviation_of(variance),
        rated_plays=number,
    )
