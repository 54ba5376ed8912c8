"""The eleven columns and their heights."""

from collections.abc import Iterable
from functools import cache

COLUMNS = tuple(range(2, 13))
HEIGHTS = {column: 13 - 2 * abs(7 - column) for column in COLUMNS}
CLIMBERS = 3


def to_mask(columns: Iterable[int]) -> int:
    """Pack a set of columns into one integer, a bit for each."""
    return sum(1 << column for column in set(columns))


@cache
def from_mask(mask: int) -> tuple[int, ...]:
    """The columns that `to_mask` packed, in rising order."""
    return tuple(column for column in COLUMNS if mask >> column & 1)
