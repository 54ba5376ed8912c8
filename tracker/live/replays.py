"""A finished game, to step through."""

from dataclasses import dataclass, replace
from functools import cached_property

from games.events import ClaimsOnly
from games.logbook import Logbook
from games.luck import Luck, luck_by_seat
from games.position import Phase
from tracker.live.lineup import Finisher, lineup_at_table
from tracker.live.models import LiveGame
from tracker.live.scene import Scene
from tracker.live.verdicts import Verdict
from tracker.plays.models import Play
from tracker.web.numbers import whole_number


@dataclass(frozen=True)
class Replay:
    play: Play
    game: LiveGame
    book: Logbook
    step: int

    @property
    def length(self) -> int:
        return len(self.book.steps)

    @property
    def scene(self) -> Scene:
        return Scene(self.game, replace(self.book, steps=self.book.steps[: self.step]))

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

    @property
    def lineup(self) -> list[Finisher]:
        return lineup_at_table(self.play, self.game, self.book.position)

    @property
    def was_corrected(self) -> bool:
        return not Verdict(self.game, self.book.position).is_as_scored

    @cached_property
    def has_every_roll(self) -> bool:
        """Whether every roll was followed to the end, so the whole game's luck can be judged."""
        gave_up = any(isinstance(step.event, ClaimsOnly) for step in self.book.steps)
        return self.book.position.phase is Phase.OVER and not gave_up

    @property
    def luck(self) -> list[tuple[str, Luck]]:
        """Each name with its luck, in turn order. Empty if no roll was followed."""
        seats = luck_by_seat(self.book)
        return list(zip(self.game.names, seats, strict=True)) if seats[0].rolls else []


def replay_of(play: Play, step: str) -> Replay | None:
    """The play's replay at the given step, or else at the end. None unless it was scored live."""
    game = LiveGame.objects.filter(play=play).with_seats().first()
    if not game:
        return None
    game.play = play  # whose seats are already read
    book = game.logbook()
    asked, last = whole_number(step), len(book.steps)
    return Replay(play, game, book, last if asked is None else min(asked, last))
