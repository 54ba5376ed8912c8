"""Two published strategies. Each scores the turn so far, and stops at a limit."""

from dataclasses import dataclass
from random import Random

from games.board import CLIMBERS
from games.engine.findings import Choice, RollAgain
from games.events import Move, Stop
from games.position import Phase, Position

NEW_CLIMBER = 6


@dataclass(frozen=True, slots=True)
class Strategy:
    """Weights are for columns 2 to 7, and mirrored."""

    progress: tuple[int, ...]
    move: tuple[int, ...]
    extras: tuple[int, int, int, int]
    """For three climbers that are all odd, all even, all from 7 up, and all from 7 down."""
    limit: int

    def __call__(self, position: Position, random: Random) -> Choice:
        if position.phase is Phase.MOVE:
            return Move(max(position.moves, key=lambda move: self._appeal(position, move)))
        may_stop = len(position.climbers) == CLIMBERS or position.topped
        stops = position.stopping_wins or (may_stop and self._score(position) >= self.limit)
        return Stop() if stops else RollAgain()

    def _appeal(self, position: Position, move: tuple[int, ...]) -> int:
        new_climbers = len(set(move) - position.climbers.keys())
        return sum(self.move[5 - abs(7 - column)] for column in move) - NEW_CLIMBER * new_climbers

    def _score(self, position: Position) -> int:
        banked, columns = position.banked[position.seat], position.climbers
        score = sum(
            (height - banked.get(column, 0) + 1) * self.progress[5 - abs(7 - column)]
            for column, height in columns.items()
        )
        if len(columns) < CLIMBERS:
            return score
        odd = sum(column % 2 for column in columns)
        applies = (odd == CLIMBERS, odd == 0, min(columns) >= 7, max(columns) <= 7)
        return score + sum(extra for extra, on in zip(self.extras, applies, strict=True) if on)


RULE_OF_28 = Strategy((6, 5, 4, 3, 2, 1), (1, 2, 3, 4, 5, 6), (2, -2, 4, 4), 28)
GLENN_AND_ALOI = Strategy((7, 7, 3, 2, 2, 1), (7, 0, 2, 0, 4, 3), (7, 1, 6, 5), 29)
