"""A slow solver that knows the game only through `games.turns`, to hold the engine to."""

from collections import Counter
from functools import cache

import numpy as np

from games.dice import ROLLS, pairings
from games.engine.findings import RollAgain
from games.events import Move, Roll, Stop
from games.position import Phase, Position
from games.turns import apply

ALIKE = {pairings(dice): dice for dice in ROLLS}
WAYS = Counter(ALIKE[pairings(dice)] for dice in ROLLS)


@cache
def rolls_from(position):
    """Each kind of roll, as its chance and the positions to choose from after it."""
    ways, dice_for = Counter(), {}
    for dice, count in WAYS.items():
        moves = tuple(position.moves_for(dice))
        ways[moves] += count
        dice_for[moves] = dice
    kinds = []
    for moves, count in ways.items():
        rolled = apply(position, Roll(dice_for[moves]))
        kinds.append((count / len(ROLLS), [apply(rolled, Move(one)) for one in moves] or [rolled]))
    return kinds


class PlainSolver:
    """Plays one turn perfectly, given every seat's chance in a position between turns."""

    def __init__(self, between_turns):
        self.between_turns = between_turns
        self.value = cache(self.value)

    def options(self, position):
        if position.phase is Phase.MOVE:
            return {Move(one): self.value(apply(position, Move(one))) for one in position.moves}
        rolling = sum(
            chance * self.best(position, map(self.value, choices))
            for chance, choices in rolls_from(position)
        )
        stopping = {Stop(): self.value(apply(position, Stop()))} if position.can_stop else {}
        return {**stopping, RollAgain(): rolling}

    def chances(self, position):
        return self.best(position, self.options(position).values())

    def value(self, position):
        if position.phase is Phase.OVER:
            return np.eye(position.players)[position.seat]
        if position.phase is Phase.ROLL:
            parts = position.variant, position.banked, position.owners, {}, position.seat
            return self.between_turns(Position(*parts))
        return self.chances(position)

    @staticmethod
    def best(position, outcomes):
        return max(outcomes, key=lambda chances: chances[position.seat])


def solve_game(start):
    """Every position between turns that can follow, with its exact chances, by value iteration."""
    even = np.full(start.players, 1 / start.players)
    known, change = {start: even}, 1
    while change > 1e-7:
        before = dict(known)
        for position in reversed(before):
            known[position] = PlainSolver(lambda one: known.setdefault(one, even)).chances(position)
        change = max(abs(chances - before.get(one, 2)).max() for one, chances in known.items())
    return known
