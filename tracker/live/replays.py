"""A play that was scored live, to step through."""

from dataclasses import dataclass
from functools import cached_property

from games.events import ClaimsOnly
from games.luck import Luck, luck_by_seat
from games.position import Phase
from tracker.live.lineup import Finisher, lineup_at_table
from tracker.live.models import LiveGame
from tracker.live.playback import Playback, step_asked
from tracker.live.scene import Scene
from tracker.live.verdicts import Verdict
from tracker.plays.models import Play


@dataclass(frozen=True)
class Replay(Playback):
    play: Play
    game: LiveGame

    @property
    def scene(self) -> Scene:
        return Scene(self.game, self.so_far)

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
    return Replay(game.names, book, step_asked(step, book), play, game)
