"""A finished game, to step through."""

from dataclasses import dataclass, replace

from games.logbook import Logbook
from games.luck import Luck, luck_by_seat
from tracker.live.models import LiveGame
from tracker.live.scene import Scene
from tracker.plays.models import Play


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

    @property
    def was_corrected(self) -> bool:
        end = self.book.position
        scored = {
            (player.name, end.columns_of(seat)) for seat, player in enumerate(self.game.players)
        }
        return scored != {(seat.player.name, seat.columns) for seat in self.play.seats.all()}

    @property
    def luck(self) -> list[tuple[str, Luck]]:
        """Empty if no roll was followed."""
        seats = luck_by_seat(self.book)
        names = [player.name for player in self.game.players]
        return list(zip(names, seats, strict=True)) if seats[0].rolls else []


def replay_of(play: Play, step: str) -> Replay | None:
    """At the given step, or else at the end. None unless the play was scored live."""
    game = LiveGame.objects.filter(play=play).with_seats().first()
    if not game or not (book := game.logbook()).steps:
        return None
    last = len(book.steps)
    return Replay(play, game, book, min(int(step[:9]), last) if step.isdecimal() else last)
