"""Reads who is on a leaderboard, and their scores. As plain tuples, since there may be 10,000."""

from collections.abc import Collection, Sequence
from typing import Any, Final

from django.db.models import Case, Exists, F, IntegerField, OuterRef, QuerySet, Subquery, When
from django.db.models.functions import Cast

from tracker.rankings.filters import LeaderboardFilter
from tracker.rankings.models import RatedSeat, Standing
from tracker.rankings.rating.tallies import SCORE_FIELDS
from tracker.rankings.rows import SCORE_SUMS

Entrant = tuple[int, str, int, float, float, int]
"""A player's id, then the state that `make_row` takes."""
PLAYER: Final = 0
NAME: Final = 1
MEAN: Final = 3
VARIANCE: Final = 4
RATED_PLAYS: Final = 5

Scores = dict[int, Sequence[int]]
"""Player → the values of `SCORE_FIELDS`."""

MOST_NAMED = 900
"""More players than this are not named in a query."""


def read_entrants(selection: LeaderboardFilter) -> list[Entrant]:
    """The regulars with a selected play, as they stood at the period's end."""
    standings = selection.club.standings.all()
    own = RatedSeat.objects.filter(player=OuterRef("pk"))
    if not selection.with_retired:
        standings = standings.filter(player__is_retired=False)
    if selection.narrowing == ["played_from"]:
        standings = selection.narrow(standings)  # which bear the day of their last play
    elif not selection.is_everything:
        standings = standings.filter(Exists(selection.narrow(own)))
    state: Sequence[Any] = ("mean", "variance", "number")
    if last_day := selection.last_day:
        until = own.filter(played_on__lte=last_day).order_by("-played_on", "-number")
        state = [
            Case(When(played_on__lte=last_day, then=F(f)), default=Subquery(until.values(f)[:1]))
            for f in state
        ]
    retired = Cast("player__is_retired", IntegerField())  # a boolean is converted row by row
    return list(standings.values_list("pk", "player__name", retired, *state))


def read_scores(selection: LeaderboardFilter, players: Collection[int] | None = None) -> Scores:
    """The scores of at least these players, or else of everyone."""
    if players is not None and len(players) > MOST_NAMED:
        players = None
    found: QuerySet[Any, Any]
    if selection.is_everything:
        standings = (
            selection.club.standings if players is None else Standing.objects.filter(pk__in=players)
        )
        found = standings.values_list("pk", *SCORE_FIELDS)
    else:
        seats = selection.seats_of_regulars() if players is None else selection.seats_of(*players)
        found = seats.values_list("player").annotate(**SCORE_SUMS)
    return {values[0]: values[1:] for values in found}
