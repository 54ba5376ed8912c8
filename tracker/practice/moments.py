"""What the table shows. The computer plays far ahead, and the person follows a roll at a time."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from games.position import Phase
from tracker.live.scene import Tableau
from tracker.practice.models import PracticeGame


class Turn(NamedTuple):
    seat: int
    name: str
    scenes: list[Tableau]


@dataclass(frozen=True)
class Moment:
    game: PracticeGame
    asked: int | None = None
    """How many steps the person wants to have seen. None for all."""

    @property
    def reach(self) -> int:
        """Never short of the person's own latest step, so no choice is offered a second time."""
        game = self.game
        return (
            game.length if self.asked is None else max(game.answered, min(self.asked, game.length))
        )

    @cached_property
    def step(self) -> int:
        """The computer's roll is shown together with its move."""
        if not self._is_computer_choosing(self.reach):
            return self.reach
        return self.reach + 1 if self.reach < self.game.length else self.reach - 1

    @cached_property
    def scene(self) -> Tableau:
        return self._scene_at(self.step)

    @property
    def is_over(self) -> bool:
        return self.scene.phase is Phase.OVER

    @property
    def has_turn(self) -> bool:
        return self.scene.position.seat == self.game.seat

    @property
    def is_following(self) -> bool:
        """Whether the computer's steps come next."""
        return not (self.is_over or self.has_turn)

    @property
    def is_waiting(self) -> bool:
        """Whether more was asked for than the computer has played."""
        return self.is_following and (self.asked is None or self.asked > self.step)

    @property
    def ends_turn(self) -> bool:
        steps = self.scene.book.steps
        return bool(steps) and steps[-1].ends_turn

    @property
    def latest_turns(self) -> list[Turn]:
        """The computer's latest round of turns, as far as it has been shown."""
        seats = [step.before.seat for step in self.game.book.steps[: self.step]]
        turns: list[Turn] = []
        for seat, numbered in groupby(reversed(list(enumerate(seats, 1))), lambda one: one[1]):
            if seat != self.game.seat:
                ends = sorted(end for end, _seat in numbered if not self._is_computer_choosing(end))
                turns.insert(0, Turn(seat, self._names[seat], list(map(self._scene_at, ends))))
            elif turns:
                break
        return turns

    @cached_property
    def _names(self) -> list[str]:
        return self.game.names

    def _scene_at(self, step: int) -> Tableau:
        return Tableau(self._names, replace(self.game.book, steps=self.game.book.steps[:step]))

    def _is_computer_choosing(self, step: int) -> bool:
        position = self._scene_at(step).position
        return position.phase is Phase.MOVE and position.seat != self.game.seat
