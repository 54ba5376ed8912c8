"""Which columns get claimed, which of them win, and what going first is worth."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db.models import Count
from django.db.models.functions import Coalesce

from games.board import COLUMNS, from_mask
from tracker.rankings.filters import ColumnsFilter
from tracker.rankings.models import UNKNOWN_TURN
from tracker.rankings.rating.tables import COLUMN_KEY, TURN_KEY
from tracker.rankings.remembering import remembered
from tracker.rankings.statistics.rates import Rate

WINNING_SETS = 8

Tally = list[tuple[Any, ...]]


@dataclass(frozen=True)
class ColumnRow:
    column: int
    claimed: Rate
    """By anyone, among the plays that list every player's columns."""
    claimer_won: Rate
    by_average_player: Rate
    by_player: Rate | None


@dataclass(frozen=True)
class WinningSet:
    columns: tuple[int, ...]
    share: Rate


@dataclass(frozen=True)
class TurnRow:
    player_count: int
    turn_order: int
    won: Rate


@dataclass(frozen=True)
class ColumnStatistics:
    plays: int
    plays_with_columns: int
    plays_with_turn_order: int
    columns: list[ColumnRow]
    winning_sets: list[WinningSet]
    turn_order: list[TurnRow]

    @property
    def plays_without_columns(self) -> int:
        return self.plays - self.plays_with_columns

    @property
    def plays_without_turn_order(self) -> int:
        return self.plays - self.plays_with_turn_order


def column_statistics(selection: ColumnsFilter) -> ColumnStatistics:
    question = ("columns", selection.question)
    return remembered(selection.club, question, lambda: _work_out(selection))


def _work_out(selection: ColumnsFilter) -> ColumnStatistics:
    masks, turns = _tallies(selection)
    # Winners' columns are recalled more often, so partly listed plays would flatter every column.
    complete = [(mask, won, seats) for mask, all_listed, won, seats in masks if all_listed]
    plays = sum(seats for _mask, won, seats in complete if won)
    claims, seats = _claims([(mask, seats) for mask, _won, seats in complete])
    wins, _plays = _claims([(mask, seats) for mask, won, seats in complete if won])
    own, own_plays = None, 0
    if player := selection.value("player"):
        listed = selection.seats_of(player).filter(all_listed=True)
        own, own_plays = _claims(list(listed.values_list("column_mask").annotate(Count("pk"))))
    return ColumnStatistics(
        plays=sum(seats for _count, _turn, won, seats in turns if won),
        plays_with_columns=plays,
        plays_with_turn_order=sum(seats for _count, turn, _won, seats in turns if turn == 1),
        columns=[
            ColumnRow(
                column,
                claimed=Rate(claims[column], plays),
                claimer_won=Rate(wins[column], claims[column]),
                by_average_player=Rate(claims[column], seats),
                by_player=None if own is None else Rate(own[column], own_plays),
            )
            for column in COLUMNS
        ],
        winning_sets=_winning_sets(masks),
        turn_order=_turn_rows(turns),
    )


def _tallies(selection: ColumnsFilter) -> tuple[Tally, Tally]:
    if selection.is_everything:
        return (
            list(selection.club.column_tallies.values_list(*COLUMN_KEY, "seats")),
            list(selection.club.turn_tallies.values_list(*TURN_KEY, "seats")),
        )
    seats = selection.seats().annotate(turn=Coalesce("turn_order", UNKNOWN_TURN))
    both = list(seats.values_list(*COLUMN_KEY, *TURN_KEY[:2]).annotate(Count("pk")))
    return (
        [(mask, listed, won, n) for mask, listed, won, *_turn, n in both if mask is not None],
        [(count, turn, won, n) for _mask, _listed, won, count, turn, n in both],
    )


def _claims(masks: Tally) -> tuple[Counter[int], int]:
    """How often each column is among these seats', and how many seats there are."""
    claims = Counter[int]()
    for mask, seats in masks:
        for column in from_mask(mask):
            claims[column] += seats
    return claims, sum(seats for _mask, seats in masks)


def _winning_sets(masks: Tally) -> list[WinningSet]:
    sets = Counter[tuple[int, ...]]()
    for mask, _all_listed, won, seats in masks:
        if won:
            sets[from_mask(mask)] += seats
    commonest = sorted(sets, key=lambda columns: (-sets[columns], columns))[:WINNING_SETS]
    return [WinningSet(columns, Rate(sets[columns], sets.total())) for columns in commonest]


def _turn_rows(turns: Tally) -> list[TurnRow]:
    plays, wins = Counter[tuple[int, int]](), Counter[tuple[int, int]]()
    for count, turn, won, seats in turns:
        if turn != UNKNOWN_TURN:
            plays[count, turn] += seats
            wins[count, turn] += seats * won
    return [TurnRow(*key, Rate(wins[key], plays[key])) for key in sorted(plays)]
