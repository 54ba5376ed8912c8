"""Where things lie on the board, for every way of drawing it.

One unit is the distance between two spaces of a column. The origin is the board's centre,
and y grows upward.
"""

from dataclasses import dataclass

from games.board import HEIGHTS

Point = tuple[float, float]

SPACE_RADIUS = 0.47
_MARGIN = 0.85


@dataclass(frozen=True, slots=True)
class Geometry:
    column_pitch: float = 1.0
    """The distance between neighbouring columns."""

    @property
    def half_width(self) -> float:
        return 5 * self.column_pitch + _MARGIN

    @property
    def half_height(self) -> float:
        return (HEIGHTS[7] - 1) / 2 + _MARGIN

    def space(self, column: int, height: int) -> Point:
        """The centre of a space; height 1 is the lowest."""
        return (column - 7) * self.column_pitch, height - (HEIGHTS[column] + 1) / 2

    def outline(self, inset: float = 0.0) -> list[Point]:
        """The corners of the stop sign around the columns."""
        x, y = self.half_width - inset, self.half_height - inset
        cut = 0.586 * min(x, y)  # 2 - sqrt(2), which makes an octagon regular
        right = [(x - cut, y), (x, y - cut), (x, cut - y), (x - cut, -y)]
        return right + [(-across, -up) for across, up in right]
