"""The coordinates and text alternatives that the review's SVG templates draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext as _

from games.engine.findings import GameReview
from games.logbook import Step
from tracker.plays.board import SEAT_OUTLINES
from tracker.rankings.rounding import percentage

WIDTH, HEIGHT = 400, 110


class Band(NamedTuple):
    """One seat's share of the chart, with its shape so that colour is not the only clue."""

    outline: str
    marker: str
    marker_y: float


class Stretch(NamedTuple):
    """One turn's strip of the chart."""

    x: float
    width: float
    last_step: int


@dataclass(frozen=True)
class ChanceChart:
    """Everyone's winning chances through a game, stacked with the first seat on top."""

    review: GameReview
    steps: Sequence[Step]
    names: Sequence[str]

    width, height = WIDTH, HEIGHT

    def x(self, step: int) -> float:
        return round(WIDTH * step / len(self.steps), 1)

    @property
    def bands(self) -> list[Band]:
        opening = self.review.chances[0]
        return [
            Band(
                " ".join(self._edge(seat) + self._edge(seat + 1)[::-1]),
                SEAT_OUTLINES[seat],
                round(HEIGHT * (sum(opening[:seat]) + opening[seat] / 2), 1),
            )
            for seat in range(len(self.names))
        ]

    @property
    def turns(self) -> list[Stretch]:
        ends = [number for number, step in enumerate(self.steps, start=1) if step.ends_turn]
        return [
            Stretch(self.x(start), self.x(end - start), end)
            for start, end in zip([0, *ends], ends, strict=False)
        ]

    @property
    def turning_point(self) -> float:
        return self.x(self.review.turning_point + 1)

    @property
    def description(self) -> str:
        winner = self.steps[-1].after.seat
        chances = [everyone[winner] for everyone in self.review.chances]
        return _(
            "Winning chances through the game. %(name)s began at %(first)s, "
            "was never below %(lowest)s, and won."
        ) % {
            "name": self.names[winner],
            "first": percentage(chances[0]),
            "lowest": percentage(min(chances)),
        }

    def _edge(self, seats_above: int) -> list[str]:
        if seats_above in (0, len(self.names)):
            y = HEIGHT if seats_above else 0
            return [f"0,{y}", f"{WIDTH},{y}"]
        return [
            f"{self.x(step)},{HEIGHT * sum(chances[:seats_above]):.1f}"
            for step, chances in enumerate(self.review.chances)
        ]


class Swing(NamedTuple):
    """A bar to either side of the middle, in hundredths of the width that all the bars share."""

    value: float
    start: int
    length: int


def swing(value: float, widest: float) -> Swing:
    length = round(50 * abs(value) / widest) if widest else 0
    return Swing(value, 50 - length if value < 0 else 50, length)
