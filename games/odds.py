"""Exact chances, counted over all 1,296 rolls."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cache

from games.board import to_mask
from games.dice import ROLLS, pairings
from games.position import Phase, Position


def rolls_that_make(columns: Iterable[int]) -> int:
    """How many rolls can be paired to give at least one of these sums."""
    return _rolls_that_make(to_mask(columns))


def chance_to_make(columns: Iterable[int]) -> Fraction:
    """The chance that one roll can be paired to give at least one of these sums."""
    return Fraction(rolls_that_make(columns), len(ROLLS))


def bust_chance(position: Position) -> Fraction | None:
    """The chance that the next roll goes bust.

    None when no roll can come next, as when a move is still to be chosen.
    """
    if position.phase not in (Phase.ROLL, Phase.ROLL_OR_STOP):
        return None
    return 1 - chance_to_make(position.playable_columns)


@cache
def _rolls_that_make(mask: int) -> int:
    return sum(bool(sums & mask) for sums in _sums_of_every_roll())


@cache
def _sums_of_every_roll() -> list[int]:
    return [to_mask(total for pair in pairings(dice) for total in pair) for dice in ROLLS]
