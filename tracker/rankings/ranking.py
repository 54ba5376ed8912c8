"""The order of a leaderboard, now and before its latest plays, without making its rows."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date
from math import hypot
from operator import sub
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet, Sum

from tracker.clubs.models import Measure
from tracker.clubs.text import sort_key
from tracker.rankings.entrants import (
    MEAN,
    NAME,
    PLAYER,
    RATED_PLAYS,
    VARIANCE,
    Entrant,
    Scores,
    read_entrants,
    read_scores,
)
from tracker.rankings.filters import LeaderboardFilter
from tracker.rankings.method import PROVISIONAL_PLAYS, deviation_of, rating_of
from tracker.rankings.models import RatedSeat
from tracker.rankings.rating.tallies import Score
from tracker.rankings.rows import SCORE_SUMS, rating_merit, score_merit

CLEAR_LEAD = 1.28
"""A lead of this many deviations is real nine times in ten."""


class _Gain(NamedTuple):
    plays: int = 0
    wins: int = 0
    expected_twelfths: int = 0
    points: float = 0.0


@dataclass
class Ranking:
    """A *place* is an index into `entrants`. Unlike a rank, it is never shared."""

    measure: Measure
    entrants: list[Entrant]
    """Best first, and equals by name."""
    merits: list[float]
    scores: Scores | None
    """Everyone's, but only if the order depends on them."""
    latest_night: date | None = None
    earlier_field: list[float] = field(default_factory=list)
    """The merits of all who were listed before the latest plays, best first."""
    earlier: dict[int, float | None] = field(default_factory=dict)
    """Place → the merit back then, where it differs. None for a new entry."""

    def rank(self, place: int) -> int:
        return bisect_left(self.merits, self.merits[place]) + 1

    def is_shared(self, place: int) -> bool:
        return bisect_right(self.merits, self.merits[place]) > self.rank(place)

    def is_provisional(self, place: int) -> bool:
        return self.entrants[place][RATED_PLAYS] < PROVISIONAL_PLAYS

    def movement(self, place: int) -> int | None:
        before = self.earlier.get(place, self.merits[place])
        if before is None:
            return None
        if self.measure == Measure.RATING and self.is_provisional(place):
            return 0
        return bisect_left(self.earlier_field, before) + 1 - self.rank(place)

    def places_of(self, players: Collection[int]) -> list[int]:
        return [place for place, one in enumerate(self.entrants) if one[PLAYER] in players]

    def too_close_to_call(self) -> list[int]:
        """The places of the leader and those who may well be as good, unless the lead is clear."""
        if self.measure != Measure.RATING or not self.entrants:
            return []
        best, doubt = rating_of(self.entrants[0][MEAN]), deviation_of(self.entrants[0][VARIANCE])
        widest = hypot(doubt, deviation_of(max(one[VARIANCE] for one in self.entrants)))
        close = []
        for place, one in enumerate(self.entrants):
            lead = best - rating_of(one[MEAN])
            # The point to spare is for ratings that only rounding puts in order.
            if lead > CLEAR_LEAD * widest + 1 or self.is_provisional(place) != self.is_provisional(
                0
            ):
                break
            if lead < CLEAR_LEAD * hypot(doubt, deviation_of(one[VARIANCE])):
                close.append(place)
        return close if len(close) > 1 else []

    def places_by(self, column: str) -> list[int]:
        """Best first, and the unknown last."""
        places = range(len(self.entrants))
        if column == "name":
            return sorted(places, key=lambda place: sort_key(self.entrants[place][NAME]))
        if column == "rating":
            return sorted(places, key=lambda place: -rating_of(self.entrants[place][MEAN]))
        scores, sign = self.scores or {}, 1 if column == "average_place" else -1
        values = [getattr(Score(*scores[one[PLAYER]]), column) for one in self.entrants]
        return sorted(places, key=lambda at: (values[at] is None, sign * (values[at] or 0)))


def rank_players(selection: LeaderboardFilter) -> Ranking:
    """Rank everyone, with their movement since before the latest night."""
    ranking, seats = _in_order(selection), selection.seats()
    night = seats.order_by("-played_on").values_list("played_on", flat=True).first()
    if not night:
        return ranking
    ranking.latest_night = night
    recent = selection.seats_on(night)
    counted = rated = _gains(recent)
    if ranking.measure == Measure.RATING and selection.kind_of_play:  # others move ratings too
        days = night, selection.last_day or date.max
        rated = _gains(selection.club.rated_seats.filter(played_on__range=days))
    if ranking.scores is not None:
        plays = {player: ranking.scores.get(player, [0])[0] for player in counted}
        new = {one for one in counted if plays[one] - counted[one].plays < _fewest(selection)}
    elif selection.is_everything:
        new = _with_no_other_plays(ranking, counted)
    else:
        before = RatedSeat.objects.filter(player=OuterRef("player"), played_on__lt=night)
        new = set(recent.exclude(Exists(selection.narrow(before))).values_list("player", flat=True))
    _look_back(ranking, rated, new)
    return ranking


def since_before(ranking: Ranking, seats: QuerySet[RatedSeat]) -> Ranking:
    """An unfiltered ranking, with the movement that these seats gave."""
    gains = _gains(seats)
    other = Ranking(ranking.measure, ranking.entrants, ranking.merits, ranking.scores)
    _look_back(other, gains, _with_no_other_plays(ranking, gains))
    return other


def _fewest(selection: LeaderboardFilter) -> int:
    return max(selection.value("min_plays") or 0, 1)


def _in_order(selection: LeaderboardFilter) -> Ranking:
    measure, fewest, scores = selection.measure, _fewest(selection), None
    entrants = read_entrants(selection)
    sorts_by_score = selection.value("sort") not in (None, "name", "rating")
    if measure != Measure.RATING or fewest > 1 or sorts_by_score:
        scores = read_scores(selection)
        entrants = [one for one in entrants if scores.get(one[PLAYER], [0])[0] >= fewest]
    if scores is None or measure == Measure.RATING:
        merits = [rating_merit(rating_of(one[MEAN]), one[RATED_PLAYS]) for one in entrants]
    else:
        merit = score_merit(measure)
        merits = [merit(Score(*scores[one[PLAYER]])) for one in entrants]
    order = list(range(len(entrants)))
    if len(set(merits)) < len(merits):
        tied = {value for value, times in Counter(merits).items() if times > 1}
        order.sort(key=lambda at: sort_key(entrants[at][NAME]) if merits[at] in tied else "")
    order.sort(key=merits.__getitem__)
    return Ranking(measure, [entrants[at] for at in order], [merits[at] for at in order], scores)


def _gains(seats: QuerySet[RatedSeat]) -> dict[int, _Gain]:
    sums = seats.values_list("player").annotate(
        **{name: SCORE_SUMS[name] for name in ("plays", "wins", "expected_twelfths")},
        points=Sum("rating_change"),
    )
    return {player: _Gain(*gain) for player, *gain in sums}


def _with_no_other_plays(ranking: Ranking, gains: dict[int, _Gain]) -> set[int]:
    recent = (ranking.entrants[place] for place in ranking.places_of(gains))
    return {one[PLAYER] for one in recent if one[RATED_PLAYS] <= gains[one[PLAYER]].plays}


def _look_back(ranking: Ranking, gains: dict[int, _Gain], new: set[int]) -> None:
    """Work out the merits without these gains. The `new` players were not listed then."""
    merits: list[float | None] = [*ranking.merits]
    for place in ranking.places_of(gains):
        player, _name, _retired, mean, _variance, rated_plays = ranking.entrants[place]
        gain, has_settled = gains[player], False
        if player in new:
            merits[place] = None
        elif ranking.scores is None or ranking.measure == Measure.RATING:
            merits[place] = rating_merit(rating_of(mean) - gain.points, rated_plays - gain.plays)
            has_settled = rated_plays - gain.plays < PROVISIONAL_PLAYS <= rated_plays
        else:
            before = Score(*map(sub, ranking.scores[player][:3], gain))
            merits[place] = score_merit(ranking.measure)(before)
        # Their place came from being listed last, so leaving it is no climb.
        ranking.earlier[place] = None if has_settled else merits[place]
    ranking.earlier_field = sorted([merit for merit in merits if merit is not None])
