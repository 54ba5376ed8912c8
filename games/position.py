"""A moment in a game: where every piece stands, and the steps open from there."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from types import MappingProxyType
from typing import Any, Self

from games.board import CLIMBERS, COLUMNS, HEIGHTS
from games.dice import Dice, pairings
from games.results import check_player_count
from games.variants import Variant

Heights = Mapping[int, int]
"""Column → height, leaving out the columns at zero."""

EMPTY: Mapping[int, int] = MappingProxyType({})


class Phase(StrEnum):
    ROLL = "roll"
    MOVE = "move"
    ROLL_OR_STOP = "roll_or_stop"
    CLAIM = "claim"
    OVER = "over"


@dataclass(frozen=True, slots=True)
class Position:
    variant: Variant
    banked: tuple[Heights, ...]
    """Each seat's markers on the open columns."""
    owners: Mapping[int, int]
    """Claimed column → seat."""
    climbers: Heights
    seat: int = 0
    phase: Phase = Phase.ROLL
    dice: Dice | None = None
    """The roll that waits for a move, or the one that has just gone bust."""

    def __hash__(self) -> int:
        mappings = (frozenset(one.items()) for one in (*self.banked, self.owners, self.climbers))
        return hash((self.variant, self.seat, self.phase, self.dice, *mappings))

    def __reduce__(self) -> tuple[Callable[..., Self], tuple[Any, ...]]:
        """Pickle and copy each mapping as a dict, which a read-only one does not allow."""
        mappings = [dict(one) for one in (*self.banked, self.owners, self.climbers)]
        return self._rebuild, (self.variant, mappings, self.seat, self.phase, self.dice)

    @classmethod
    def _rebuild(cls, variant: Variant, mappings: list[dict[int, int]], *rest: Any) -> Self:
        *banked, owners, climbers = map(MappingProxyType, mappings)
        return cls(variant, tuple(banked), owners, climbers, *rest)

    @classmethod
    def opening(cls, variant: Variant, players: int) -> Self:
        """The empty board, with seat 0 to roll.

        Raises `InvalidResult` unless the variant can be played by so many.
        """
        check_player_count(variant, players)
        return cls(variant, banked=(EMPTY,) * players, owners=EMPTY, climbers=EMPTY)

    @property
    def players(self) -> int:
        return len(self.banked)

    @property
    def just_busted(self) -> bool:
        return self.phase is Phase.ROLL and self.dice is not None

    @property
    def topped(self) -> list[int]:
        """The columns that a stop would claim."""
        return [column for column, height in self.climbers.items() if height == HEIGHTS[column]]

    @property
    def steps_at_stake(self) -> int:
        banked = self.banked[self.seat]
        return sum(height - banked.get(column, 0) for column, height in self.climbers.items())

    @property
    def column_forcing_a_roll(self) -> int | None:
        if self.variant.forced_move:
            for column, height in self.climbers.items():
                if self._rival_at(column, height):
                    return column
        return None

    @property
    def can_stop(self) -> bool:
        return self.phase is Phase.ROLL_OR_STOP and self.column_forcing_a_roll is None

    @property
    def stopping_wins(self) -> bool:
        count = len(self.columns_of(self.seat)) + len(self.topped)
        return self.can_stop and count >= self.variant.target

    @property
    def playable_columns(self) -> frozenset[int]:
        return frozenset(column for column in COLUMNS if self.can_step(self.climbers, column))

    @property
    def moves(self) -> list[tuple[int, ...]]:
        """The moves to choose from now, each the sorted columns it steps on."""
        return self.moves_for(self.dice) if self.dice and self.phase is Phase.MOVE else []

    def columns_of(self, seat: int) -> tuple[int, ...]:
        """The columns that a seat has claimed, in rising order."""
        return tuple(sorted(column for column, owner in self.owners.items() if owner == seat))

    def moves_for(self, dice: Dice) -> list[tuple[int, ...]]:
        """The moves that these dice would allow. With none, the roll is a bust."""
        moves: set[tuple[int, ...]] = set()
        for pair in pairings(dice):
            open_sums = [column for column in pair if self.can_step(self.climbers, column)]
            if len(open_sums) == 2 and self.can_step(self.climb(pair[:1]), pair[1]):
                moves.add(pair)
            else:
                moves.update((column,) for column in open_sums)
        return sorted(moves)

    def can_step(self, climbers: Heights, column: int) -> bool:
        """Whether a step on this column is open, with the climbers standing so."""
        if column in climbers:
            return climbers[column] < HEIGHTS[column]
        return len(climbers) < CLIMBERS and column not in self.owners

    def climb(self, columns: Sequence[int]) -> Heights:
        """Where the climbers would stand after a step on each of these columns."""
        climbers = dict(self.climbers)
        for column in columns:
            height = (climbers.get(column) or self.banked[self.seat].get(column, 0)) + 1
            # A jump cannot overshoot: no marker rests on the top of an open column.
            while self.variant.jumping and self._rival_at(column, height):
                height += 1
            climbers[column] = height
        return MappingProxyType(climbers)

    def _rival_at(self, column: int, height: int) -> bool:
        return any(
            markers.get(column) == height
            for seat, markers in enumerate(self.banked)
            if seat != self.seat
        )
