"""Turn statistics into the coordinates and text alternatives that the SVG templates draw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil, floor
from typing import NamedTuple

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from tracker.plays.board import Board
from tracker.rankings.leaderboard import Row
from tracker.rankings.rounding import percentage, rounded
from tracker.rankings.statistics.profiles import CurvePoint
from tracker.rankings.statistics.rates import Rate

HEAT_LEVELS = 5
_LEFT, _RIGHT, _TOP, _BOTTOM = 44, 408, 10, 190


class Interval(NamedTuple):
    """A rating and its deviation, in hundredths of the width that all the rows share."""

    start: int
    middle: int
    end: int


def intervals(rows: Sequence[Row]) -> list[Interval]:
    low = min((row.rating - row.deviation for row in rows), default=0)
    high = max((row.rating + row.deviation for row in rows), default=0)
    return [
        Interval._make(
            round(100 * (row.rating + side * row.deviation - low) / (high - low))
            for side in (-1, 0, 1)
        )
        for row in rows
    ]


@dataclass(frozen=True)
class RatingChart:
    points: Sequence[CurvePoint]

    @property
    def description(self) -> str:
        first, last = self.points[0], self.points[-1]
        return _(
            "Rating from %(first)d on %(start)s to %(last)d on %(end)s, give or take %(deviation)d."
        ) % {
            "first": rounded(first.rating),
            "start": date_format(first.played_on),
            "last": rounded(last.rating),
            "end": date_format(last.played_on),
            "deviation": rounded(last.deviation),
        }

    @property
    def shapes(self) -> dict[str, object]:
        levels = self.levels()

        def height(rating: float) -> int:
            share = (rating - levels[0]) / (levels[-1] - levels[0])
            return round(_BOTTOM - share * (_BOTTOM - _TOP))

        def edge(side: int) -> list[str]:
            points = [*self.points] * (2 if len(self.points) == 1 else 1)
            step = (_RIGHT - _LEFT) / (len(points) - 1)
            return [
                f"{_LEFT + index * step:.0f},{height(point.rating + side * point.deviation)}"
                for index, point in enumerate(points)
            ]

        return {
            "levels": [(level, height(level)) for level in levels],
            "line": " ".join(edge(0)),
            "band": " ".join(edge(1) + edge(-1)[::-1]),
            "end": height(self.points[-1].rating),
        }

    def levels(self) -> range:
        low = min(point.rating - point.deviation for point in self.points)
        high = max(point.rating + point.deviation for point in self.points)
        step = 50 * ceil((high - low) / 250)
        return range(floor(low / step) * step, ceil(high / step) * step + 1, step)


def heat_board(rates: Mapping[int, Rate], subject: str) -> Board:
    """The board with the commoner columns brighter, and each one's percentage at its foot."""
    shares = {column: rate.rate or 0 for column, rate in rates.items()}
    highest = max(shares.values()) or 1
    listing = ", ".join(f"{column}: {percentage(share)}" for column, share in shares.items())
    return Board(
        f"{subject} {listing}.",
        styles={c: f"heat h{ceil(HEAT_LEVELS * share / highest)}" for c, share in shares.items()},
        captions={column: percentage(share) for column, share in shares.items()},
    )
