"""Simulated players who really play the game, for the demo, tests and benchmarks.

They follow Michael Keller's Rule of 28: score the turn so far, and stop at a threshold.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from games.board import CLIMBERS
from games.dice import throw
from games.events import Event, Move, Roll, Stop
from games.position import Phase, Position
from games.turns import apply
from games.variants import STANDARD, Variant


@dataclass(frozen=True, slots=True)
class SimulatedPlayer:
    threshold: float = 28
    """The turn score at which to stop: lower is more cautious."""
    sloppiness: float = 0.0
    """The chance of picking a move at random."""

    def decide(self, position: Position, random: Random) -> Event:
        """This player's next event: a move, a stop or another roll."""
        if position.phase is Phase.MOVE:
            moves = position.moves
            if random.random() < self.sloppiness:
                return Move(random.choice(moves))
            return Move(max(moves, key=lambda move: _appeal(position, move)))
        if position.can_stop and self._has_had_enough(position):
            return Stop()
        return Roll(throw(random))

    def _has_had_enough(self, position: Position) -> bool:
        if position.stopping_wins:
            return True
        if len(position.climbers) < CLIMBERS and len(position.owners) < 4:
            return False
        return bool(position.topped) or _turn_score(position) >= self.threshold


def _appeal(position: Position, move: tuple[int, ...]) -> int:
    new_climbers = len(set(move) - position.climbers.keys())
    return sum(6 - abs(7 - column) for column in move) - 6 * new_climbers


def _turn_score(position: Position) -> int:
    banked, columns = position.banked[position.seat], position.climbers
    score = sum(
        (height - banked.get(column, 0) + 1) * (1 + abs(7 - column))
        for column, height in columns.items()
    )
    if len(columns) == CLIMBERS:
        score += 2 * all(column % 2 for column in columns)
        score -= 2 * all(column % 2 == 0 for column in columns)
        score += 4 * (max(columns) < 8 or min(columns) > 6)
    return score


def play_out(
    players: Sequence[SimulatedPlayer], random: Random, variant: Variant = STANDARD
) -> Iterator[tuple[Event, Position]]:
    """Every event of one game, with the position it leads to. Players are in turn order."""
    position = Position.opening(variant, len(players))
    while position.phase is not Phase.OVER:
        event = players[position.seat].decide(position, random)
        position = apply(position, event)
        yield event, position


def final_position(
    players: Sequence[SimulatedPlayer], random: Random, variant: Variant = STANDARD
) -> Position:
    """Play one game out, and return the position in which it ends."""
    *_earlier, (_event, position) = play_out(players, random, variant)
    return position
