"""Stepping through a game, whether or not a club keeps it. For `templates/live/replay.html`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from games.logbook import Logbook
from tracker.live.scene import Tableau
from tracker.web.numbers import whole_number


@dataclass(frozen=True)
class Playback:
    names: Sequence[str]
    book: Logbook
    step: int

    @property
    def length(self) -> int:
        return len(self.book.steps)

    @property
    def so_far(self) -> Logbook:
        return replace(self.book, steps=self.book.steps[: self.step])

    @property
    def scene(self) -> Tableau:
        return Tableau(self.names, self.so_far)

    @cached_property
    def turn_ends(self) -> list[int]:
        """The last step of each turn, even of one that was left unfinished."""
        steps = enumerate(self.book.steps, start=1)
        return [number for number, step in steps if step.ends_turn or number == self.length]

    @property
    def has_turns(self) -> bool:
        """Whether turns are longer than steps. Not so when only claims were followed."""
        return len(self.turn_ends) < self.length

    @property
    def turn(self) -> int:
        return 1 + sum(end < self.step for end in self.turn_ends)

    @property
    def targets(self) -> dict[str, int]:
        """The step to which each button leads."""
        earlier = (end for end in self.turn_ends if end < self.step)
        later = (end for end in self.turn_ends if end > self.step)
        return {
            "start": 0,
            "previous_turn": max(earlier, default=0),
            "back": max(self.step - 1, 0),
            "next": min(self.step + 1, self.length),
            "next_turn": min(later, default=self.length),
            "end": self.length,
        }


def step_asked(text: str, book: Logbook) -> int:
    """The step that an address names, or else the last."""
    asked, last = whole_number(text), len(book.steps)
    return last if asked is None else min(asked, last)
