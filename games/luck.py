"""How kind the dice were to each player."""

from dataclasses import dataclass

from games.events import Roll, Stop
from games.logbook import Logbook, Step
from games.odds import bust_chance


@dataclass(slots=True)
class Luck:
    rolls: int = 0
    busts: int = 0
    expected_busts: float = 0.0
    """The sum of the chances to bust, over the rolls that they chose to make."""
    longest_run: int = 0
    """The most rolls survived in one turn."""
    most_lost: int = 0
    """The most steps lost in one bust."""

    @property
    def busts_dodged(self) -> float:
        return self.expected_busts - self.busts


def luck_by_seat(book: Logbook) -> list[Luck]:
    """Each player's luck over the rolls that stand, in turn order."""
    seats = [Luck() for _seat in range(book.opening.players)]
    run = 0
    for step in book.steps:
        run = count_step(seats[step.before.seat], run, step)
    return seats


def count_step(luck: Luck, run: int, step: Step) -> int:
    """Add a step to its player's luck. `run` is the rolls survived in the turn; gives the next."""
    before, event, after = step
    if not isinstance(event, Roll):
        return 0 if isinstance(event, Stop) else run
    luck.rolls += 1
    luck.expected_busts += float(bust_chance(before) or 0)
    if after.just_busted:
        luck.busts += 1
        luck.most_lost = max(luck.most_lost, before.steps_at_stake)
        return 0
    luck.longest_run = max(luck.longest_run, run + 1)
    return run + 1
