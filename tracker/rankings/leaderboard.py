"""The leaderboard that pages, the admin, the API and the command all show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from django.db.models import Q

from tracker.clubs.models import Measure
from tracker.plays.models import Play
from tracker.rankings.entrants import PLAYER, Scores, read_scores
from tracker.rankings.filters import LeaderboardFilter
from tracker.rankings.ranking import CLEAR_LEAD, Ranking, rank_players, since_before
from tracker.rankings.rating.updating import catch_up_with_pages
from tracker.rankings.remembering import remembered
from tracker.rankings.rows import SCORE_SUMS, Row, make_row, rank
from tracker.web.patience import is_patient

__all__ = [
    "CLEAR_LEAD",
    "SCORE_SUMS",
    "Leaderboard",
    "Row",
    "Rows",
    "Table",
    "after_play",
    "leaderboard",
    "make_row",
    "rank",
    "table_of",
]


@dataclass
class Leaderboard:
    ranked_by: Measure
    rows: list[Row]
    latest_night: date | None
    too_close_to_call: list[Row]
    """The leader and those who may well be as good; empty if the lead is clear."""


class Table:
    """A `Leaderboard` that makes only the rows that are looked at, for showing a page of it."""

    def __init__(self, selection: LeaderboardFilter, ranking: Ranking) -> None:
        self.selection, self.ranking = selection, ranking
        self.ranked_by, self.latest_night = ranking.measure, ranking.latest_night
        self._scores: Scores = ranking.scores or {}

    @cached_property
    def rows(self) -> "Rows":
        column, everyone = self.selection.value("sort"), range(len(self.ranking.entrants))
        return Rows(self, self.ranking.places_by(column) if column else everyone)

    @cached_property
    def too_close_to_call(self) -> "Rows":
        return Rows(self, self.ranking.too_close_to_call())

    def rows_at(self, places: Sequence[int]) -> list[Row]:
        entrants, selection = self.ranking.entrants, self.selection
        if unread := sorted({entrants[place][PLAYER] for place in places} - self._scores.keys()):
            question = ("scores", selection.question, unread)
            self._scores |= remembered(
                selection.club, question, lambda: read_scores(selection, unread)
            )
        rows = []
        for place in places:
            player, *state = entrants[place]
            if player in self._scores:  # a write may come between the two reads
                row = make_row(player, self._scores[player], *state)
                row.rank, row.movement = self.ranking.rank(place), self.ranking.movement(place)
                rows.append(row)
        return rows


@dataclass(frozen=True)
class Rows(Sequence[Row]):
    """Some of a table's rows. Taking any may cost a query, so take a slice and not one by one."""

    table: Table
    places: Sequence[int]

    def __len__(self) -> int:
        return len(self.places)

    def __iter__(self) -> Iterator[Row]:
        return iter(self.table.rows_at(self.places))

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return self.table.rows_at(self.places[index])
        return self.table.rows_at([self.places[index]])[0]

    @property
    def players(self) -> list[int]:
        return [self.table.ranking.entrants[place][PLAYER] for place in self.places]


def table_of(selection: LeaderboardFilter) -> Table:
    """The players ranked over the selected plays. The order is cached until the club changes."""
    question = ("ranking", selection.question)
    return Table(selection, remembered(selection.club, question, lambda: rank_players(selection)))


def leaderboard(selection: LeaderboardFilter) -> Leaderboard:
    """The players ranked over the selected plays, with every row made."""
    if is_patient():
        catch_up_with_pages(selection.club)
    table = table_of(selection)
    rows = list(table.rows)
    by_player = {row.player: row for row in rows}
    close = [by_player[one] for one in table.too_close_to_call.players if one in by_player]
    return Leaderboard(table.ranked_by, rows, table.latest_night, close)


def after_play(play: Play) -> list[Row]:
    """The rows of the play's players, each with the movement that the play gave it."""
    selection = LeaderboardFilter(club=play.club)
    ranking = since_before(table_of(selection).ranking, play.rated_seats.all())
    seated = {seat.player_id for seat in play.seats.all()}
    rows = Table(selection, ranking).rows_at(ranking.places_of(seated))
    later = Q(played_on__gt=play.played_on) | Q(position__gt=play.position)
    since = play.club.rated_seats.filter(later, played_on__gte=play.played_on)
    if ranking.measure == Measure.RATING and since.exists():
        # Every later play was rated again, so this one's points no longer say what it moved.
        for row in rows:
            row.movement = None if row.plays == 1 else 0
    return rows
