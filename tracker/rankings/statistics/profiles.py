"""One player's statistics."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from django.db.models import QuerySet

from games.board import COLUMNS
from tracker.clubs.models import Player
from tracker.rankings.filters import Selection
from tracker.rankings.method import NEWCOMER, PROVISIONAL_PLAYS, deviation_of, rating_of
from tracker.rankings.models import RatedSeat, Standing
from tracker.rankings.rating.tables import totals_values
from tracker.rankings.rating.tallies import Outcome, Progress, Totals, streak_after
from tracker.rankings.remembering import remembered
from tracker.rankings.statistics.head_to_head import Meeting, against_everyone
from tracker.rankings.statistics.rates import Rate

CURVE_POINTS = 60
MATCHUPS = 3


class CurvePoint(NamedTuple):
    number: int
    played_on: date
    rating: float
    deviation: float


@dataclass(kw_only=True)
class Profile(Totals):
    player: int
    name: str
    progress: Progress
    """At the period's end, with the streaks of the selected plays."""
    curve: list[CurvePoint]
    best_matchups: list[Meeting]
    worst_matchups: list[Meeting]

    @property
    def rating(self) -> float:
        return rating_of(self.progress.mean)

    @property
    def deviation(self) -> float:
        return deviation_of(self.progress.variance)

    @property
    def peak_rating(self) -> float:
        return rating_of(self.progress.peak)

    @property
    def provisional(self) -> bool:
        return self.progress.number < PROVISIONAL_PLAYS

    @property
    def place_rates(self) -> dict[int, Rate]:
        counts = enumerate(self.places, start=1)
        return {place: Rate(times, self.placed) for place, times in counts}

    @property
    def column_rates(self) -> dict[int, Rate]:
        counts = zip(COLUMNS, self.columns, strict=True)
        return {column: Rate(times, self.listed) for column, times in counts}


def profile(selection: Selection, player: Player) -> Profile:
    question = ("profile", selection.question, player.pk)
    return remembered(selection.club, question, lambda: _work_out(selection, player))


def _work_out(selection: Selection, player: Player) -> Profile:
    seats = player.rated_seats.all()
    progress = _progress(seats.filter(played_on__lte=selection.last_day or date.max))
    standing = Standing.objects.filter(pk=player.pk).first() if selection.is_everything else None
    numbers: range | list[int]
    if standing:
        totals, numbers = Totals(*totals_values(standing)), range(1, standing.number + 1)
    else:
        totals, numbers, streak, best_streak = Totals(), [], 0, 0
        rows = selection.seats_of(player).order_by("number").values_list("number", *Outcome._fields)
        for number, *facts in rows.iterator():
            totals.add(seat := Outcome._make(facts))
            numbers.append(number)
            streak = streak_after(streak, seat.winner)
            best_streak = max(best_streak, streak)
        progress = progress._replace(streak=streak, best_streak=best_streak)
    meetings = against_everyone(selection, player)
    return Profile(
        *totals_values(totals),
        player=player.pk,
        name=player.name,
        progress=progress,
        curve=_curve(seats, numbers),
        best_matchups=[one for one in meetings[:MATCHUPS] if one.edge > 0],
        worst_matchups=[one for one in meetings[::-1][:MATCHUPS] if one.edge < 0],
    )


def _progress(seats: QuerySet[RatedSeat]) -> Progress:
    latest = seats.order_by("-played_on", "-number").values_list(*Progress._fields).first()
    return Progress._make(latest) if latest else Progress.of_newcomer(date.min)


def _curve(seats: QuerySet[RatedSeat], numbers: range | list[int]) -> list[CurvePoint]:
    """Evenly spaced among these plays, the first and the last included."""
    if len(numbers) > CURVE_POINTS:
        last = len(numbers) - 1
        numbers = [numbers[step * last // (CURVE_POINTS - 1)] for step in range(CURVE_POINTS)]
    rows = seats.filter(number__in=numbers).order_by("number")
    points = [
        CurvePoint(number, day, rating_of(mean), deviation_of(variance))
        for number, day, mean, variance in rows.values_list(
            "number", "played_on", "mean", "variance"
        )
    ]
    if points and points[0].number == 1:
        start = rating_of(NEWCOMER.mean), deviation_of(NEWCOMER.variance)
        points.insert(0, CurvePoint(0, points[0].played_on, *start))
    return points
