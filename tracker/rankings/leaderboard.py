"""The leaderboard that pages, the admin, the API and the command all show."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import groupby
from math import hypot
from operator import attrgetter
from typing import Any, NamedTuple

from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery, Sum

from tracker.clubs.models import Measure
from tracker.clubs.text import sort_key
from tracker.plays.models import Play
from tracker.rankings.filters import LeaderboardFilter
from tracker.rankings.method import PROVISIONAL_PLAYS, deviation_of, rating_of
from tracker.rankings.models import RatedSeat
from tracker.rankings.rating.tallies import SCORE_FIELDS, TWELFTHS, Score
from tracker.rankings.remembering import remembered

CLEAR_LEAD = 1.28
"""A lead of this many deviations is real nine times in ten."""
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


@dataclass
class Leaderboard:
    ranked_by: Measure
    rows: list[Row]
    latest_night: date | None
    too_close_to_call: list[Row]
    """The leader and those who may well be as good; empty if the lead is clear."""


class _Gain(NamedTuple):
    plays: int
    wins: int
    expected_twelfths: int
    points: float


_NO_GAIN = _Gain(0, 0, 0, 0.0)


def leaderboard(selection: LeaderboardFilter) -> Leaderboard:
    """The players ranked over the selected plays, cached until the club changes."""
    question = ("leaderboard", selection.question)
    return remembered(selection.club, question, lambda: _work_out(selection))


def after_play(play: Play) -> list[Row]:
    """The rows of the play's players, each with the movement that the play gave it."""
    board = leaderboard(LeaderboardFilter(club=play.club))
    _mark_movement(board.rows, play.rated_seats.all(), board.ranked_by, 1)
    seated = {seat.player_id for seat in play.seats.all()}
    rows = [row for row in board.rows if row.player in seated]
    later = Q(played_on__gt=play.played_on) | Q(position__gt=play.position)
    since = play.club.rated_seats.filter(later, played_on__gte=play.played_on)
    if board.ranked_by == Measure.RATING and since.exists():
        # Every later play was rated again, so this one's points no longer say what it moved.
        for row in rows:
            row.movement = None if row.plays == 1 else 0
    return rows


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
    """Lower is better. Rounded, since equal ratings may be reached by different sums."""
    if measure == Measure.RATING:
        return lambda row: _BELOW_EVERYONE * row.provisional - (row.rating * 1e6 + 0.5) // 1
    value = attrgetter(measure)
    return lambda row: -value(row)


def make_row(player: int, score: Sequence[int], *state: Any) -> Row:
    """An unranked row from a player's id, their score and their state.

    `state` is their name, whether retired, their skill's mean and variance, and their rated plays.
    """
    name, retired, mean, variance, number = state
    return Row(
        *score,
        player=player,
        name=name,
        retired=retired,
        rating=rating_of(mean),
        deviation=deviation_of(variance),
        rated_plays=number,
    )


def _work_out(selection: LeaderboardFilter) -> Leaderboard:
    measure, fewest = selection.measure, max(selection.value("min_plays") or 0, 1)
    with_retired = selection.with_retired
    listed = (r for r in _rows(selection) if r.plays >= fewest and (with_retired or not r.retired))
    rows = rank(listed, measure)
    seats = selection.seats()
    night = seats.order_by("-played_on").values_list("played_on", flat=True).first()
    if night:
        rated = None
        if measure == Measure.RATING and not selection.is_everything:
            days = night, selection.last_day or date.max
            rated = selection.club.rated_seats.filter(played_on__range=days)
        _mark_movement(rows, seats.filter(played_on=night), measure, fewest, rated)
    close = _too_close_to_call(rows) if measure == Measure.RATING else []
    return Leaderboard(measure, _sorted(rows, selection.value("sort")), night, close)


def _rows(selection: LeaderboardFilter) -> Iterator[Row]:
    standings = selection.club.standings.all()
    person = ("pk", "player__name", "player__is_retired")
    state: Sequence[Any] = ("mean", "variance", "number")
    if selection.is_everything:
        for player, *values in standings.values_list(*person, *state, *SCORE_FIELDS):
            yield make_row(player, values[5:], *values[:5])
        return
    sums = selection.seats_of_regulars().values_list("player").annotate(**SCORE_SUMS)
    scores = {player: score for player, *score in sums}
    if last_day := selection.last_day:
        until = RatedSeat.objects.filter(player=OuterRef("pk"), played_on__lte=last_day)
        state = [Subquery(until.order_by("-played_on", "-number").values(f)[:1]) for f in state]
    for player, *values in standings.values_list(*person, *state):
        if player in scores and None not in values:  # a write may come between the two reads
            yield make_row(player, scores[player], *values)


def _mark_movement(
    rows: list[Row],
    recent: QuerySet[RatedSeat],
    measure: Measure,
    fewest: int,
    rated: QuerySet[RatedSeat] | None = None,
) -> None:
    """Compare each rank with what it was before the recent seats.

    `rated` are all that have moved a rating since then, where a filter hides some of them.
    """
    gains = _gains(recent)
    rating_gains = gains if rated is None else _gains(rated)
    earlier = [
        _without(row, gains.get(row.player, _NO_GAIN), rating_gains.get(row.player, _NO_GAIN))
        for row in rows
    ]
    merit = _merit(measure)
    field = sorted(merit(before) for before in earlier if before.plays >= fewest)
    for row, before in zip(rows, earlier, strict=True):
        if before.plays < fewest:
            row.movement = None
        elif measure == Measure.RATING and before.provisional:
            # Their place came from being listed last, so leaving it is no climb.
            row.movement = 0 if row.provisional else None
        else:
            row.movement = bisect_left(field, merit(before)) + 1 - row.rank


def _gains(seats: QuerySet[RatedSeat]) -> dict[int, _Gain]:
    sums = seats.values_list("player").annotate(
        **{name: SCORE_SUMS[name] for name in ("plays", "wins", "expected_twelfths")},
        points=Sum("rating_change"),
    )
    return {player: _Gain(*gain) for player, *gain in sums}


def _without(row: Row, counted: _Gain, rated: _Gain) -> Row:
    if counted is rated is _NO_GAIN:
        return row
    return replace(
        row,
        plays=row.plays - counted.plays,
        wins=row.wins - counted.wins,
        expected_twelfths=row.expected_twelfths - counted.expected_twelfths,
        rating=row.rating - rated.points,
        rated_plays=row.rated_plays - rated.plays,
    )


def _too_close_to_call(rows: list[Row]) -> list[Row]:
    close = [
        row
        for row in rows
        if row.provisional == rows[0].provisional
        and rows[0].rating - row.rating < CLEAR_LEAD * hypot(rows[0].deviation, row.deviation)
    ]
    return close if len(close) > 1 else []


def _sorted(rows: list[Row], by: str | None) -> list[Row]:
    """Best first, and the unknown last."""
    if by is None:
        return rows
    if by == "name":
        return sorted(rows, key=lambda row: sort_key(row.name))
    sign = 1 if by == "average_place" else -1
    return sorted(rows, key=lambda row: (getattr(row, by) is None, sign * (getattr(row, by) or 0)))
