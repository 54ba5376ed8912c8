"""What a run of plays adds up to, as plain values."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from datetime import date
from itertools import permutations
from typing import NamedTuple

from games.board import COLUMNS, from_mask
from games.variants import MAX_PLAYERS
from tracker.rankings.method import NEWCOMER, Skill
from tracker.rankings.models import UNKNOWN_TURN
from tracker.rankings.rating.cabinet import Cabinet

TWELFTHS = 12
"""A win is expected 1/2, 1/3 or 1/4 of the time, so expectations add up exactly in twelfths."""


class Progress(NamedTuple):
    """A player's state after a play. Unlike totals, it cannot be undone by subtracting."""

    played_on: date
    number: int
    """How many plays they have had."""
    mean: float
    variance: float
    peak: float
    streak: int
    """Wins in a row, or losses in a row if negative."""
    best_streak: int

    @classmethod
    def of_newcomer(cls, day: date) -> "Progress":
        return cls(day, 0, *NEWCOMER, peak=NEWCOMER.mean, streak=0, best_streak=0)

    @property
    def skill(self) -> Skill:
        return Skill(self.mean, self.variance)


class Outcome(NamedTuple):
    """The facts of one seat that are counted."""

    play: int
    player: int
    is_guest: bool
    player_count: int
    places_known: bool
    all_listed: bool
    winner: bool
    place: int
    columns_claimed: int | None
    column_mask: int | None
    turn_order: int | None


def streak_after(streak: int, won: bool) -> int:
    return max(streak, 0) + 1 if won else min(streak, 0) - 1


@dataclass
class Score:
    """The sums behind a leaderboard row. What is unknown stays out of every average."""

    plays: int = 0
    wins: int = 0
    expected_twelfths: int = 0
    placed: int = 0
    place_total: int = 0
    counted: int = 0
    column_total: int = 0

    @property
    def losses(self) -> int:
        return self.plays - self.wins

    @property
    def win_rate(self) -> float | None:
        return self.wins / self.plays if self.plays else None

    @property
    def expected_wins(self) -> float:
        return self.expected_twelfths / TWELFTHS

    @property
    def wins_above_expected(self) -> float:
        return (self.wins * TWELFTHS - self.expected_twelfths) / TWELFTHS

    @property
    def average_place(self) -> float | None:
        return self.place_total / self.placed if self.placed else None

    @property
    def average_columns(self) -> float | None:
        return self.column_total / self.counted if self.counted else None


@dataclass
class Totals(Score):
    listed: int = 0
    """Plays that list the player's columns. Having none counts only if everyone's are listed."""
    places: list[int] = field(default_factory=lambda: [0] * MAX_PLAYERS)
    columns: list[int] = field(default_factory=lambda: [0] * len(COLUMNS))

    def add(self, seat: Outcome, times: int = 1) -> None:
        self.plays += times
        self.wins += times * seat.winner
        self.expected_twelfths += times * TWELFTHS // seat.player_count
        if seat.places_known:
            self.placed += times
            self.place_total += times * seat.place
            self.places[seat.place - 1] += times
        if seat.columns_claimed is not None:
            self.counted += times
            self.column_total += times * seat.columns_claimed
        # A count of 0 is known in plays where any other count would have come without a list.
        if seat.column_mask or seat.all_listed:
            self.listed += times
            for column in from_mask(seat.column_mask or 0):
                self.columns[column - COLUMNS[0]] += times


@dataclass(slots=True)
class Rivalry:
    """One player's record in the plays shared with another."""

    plays: int = 0
    wins: int = 0
    losses: int = 0
    """Plays that the other won."""
    ahead: int = 0
    behind: int = 0
    order_unknown: int = 0
    """Plays that both lost, and whose places nobody recorded."""

    @property
    def compared(self) -> int:
        return self.plays - self.order_unknown

    @property
    def level(self) -> int:
        return self.compared - self.ahead - self.behind


SCORE_FIELDS = [one.name for one in fields(Score)]
TOTALS_FIELDS = [one.name for one in fields(Totals)]
RIVALRY_FIELDS = [one.name for one in fields(Rivalry)]

Rivalries = defaultdict[tuple[int, int], Rivalry]


def count_rivalries(rivalries: Rivalries, seats: Sequence[Outcome], times: int = 1) -> None:
    for seat, other in permutations([seat for seat in seats if not seat.is_guest], 2):
        rivalry = rivalries[seat.player, other.player]
        rivalry.plays += times
        if seat.place < other.place:
            rivalry.ahead += times
            rivalry.wins += times * seat.winner
        elif seat.place > other.place:
            rivalry.behind += times
            rivalry.losses += times * other.winner
        elif not seat.places_known:
            rivalry.order_unknown += times


class Tallies:
    """Everything that is kept up to date for a club. Counting -1 times takes a play back."""

    def __init__(self) -> None:
        self.progress: dict[int, Progress] = {}
        self.cabinet = Cabinet()
        self.totals: defaultdict[int, Totals] = defaultdict(Totals)
        self.rivalries: Rivalries = defaultdict(Rivalry)
        self.columns: Counter[tuple[int, bool, bool]] = Counter()
        self.turns: Counter[tuple[int, int, bool]] = Counter()

    def count(self, seats: Sequence[Outcome], times: int = 1) -> None:
        count_rivalries(self.rivalries, seats, times)
        for seat in seats:
            if not seat.is_guest:
                self.totals[seat.player].add(seat, times)
            if seat.column_mask is not None:
                self.columns[seat.column_mask, seat.all_listed, seat.winner] += times
            self.turns[seat.player_count, seat.turn_order or UNKNOWN_TURN, seat.winner] += times
