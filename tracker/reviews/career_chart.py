"""A player's accuracy over time, as the coordinates that its template draws."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.utils.translation import ngettext

from games.engine.findings import pooled_accuracy
from tracker.rankings.rounding import rounded
from tracker.reviews.careers import ENOUGH_GAMES, Career, ReviewedGame

_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 400, 10, 140
_GRID = 20


class Dot(NamedTuple):
    x: int
    y: int


@dataclass(frozen=True)
class AccuracyChart:
    """A dot for each of the latest games, and a line for the few that end with it."""

    career: Career

    @cached_property
    def games(self) -> list[ReviewedGame]:
        return self.career.latest

    @property
    def levels(self) -> list[tuple[int, int]]:
        return [(level, self._y(level)) for level in range(self._floor, 101, _GRID)]

    @property
    def dots(self) -> list[Dot]:
        return [Dot(self._x(n), self._y(game.seat.accuracy)) for n, game in enumerate(self.games)]

    @property
    def line(self) -> str:
        return " ".join(f"{self._x(n)},{self._y(form)}" for n, form in enumerate(self._forms))

    @property
    def description(self) -> str:
        return ngettext(
            "Accuracy in %(games)d game: %(last)d.",
            "Accuracy over %(games)d games, from %(first)d at first to %(last)d lately.",
            len(self.games),
        ) % {
            "games": len(self.games),
            "first": rounded(self._forms[0]),
            "last": rounded(self._forms[-1]),
        }

    @cached_property
    def _forms(self) -> list[float]:
        seats = [game.seat for game in self.games]
        ends = range(1, len(seats) + 1)
        return [pooled_accuracy(seats[max(end - ENOUGH_GAMES, 0) : end]) for end in ends]

    @cached_property
    def _floor(self) -> int:
        lowest = min(game.seat.accuracy for game in self.games)
        return min(int(lowest) // _GRID * _GRID, 100 - 2 * _GRID)

    def _x(self, number: int) -> int:
        last = len(self.games) - 1
        return round(_LEFT + (_RIGHT - _LEFT) * number / last) if last else _RIGHT

    def _y(self, accuracy: float) -> int:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (accuracy - self._floor) / (100 - self._floor))
