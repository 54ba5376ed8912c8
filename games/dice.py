"""Four dice and the three ways to pair them."""

from functools import cache
from itertools import product
from random import Random

Dice = tuple[int, int, int, int]

FACES = range(1, 7)
ROLLS: tuple[Dice, ...] = tuple(product(FACES, FACES, FACES, FACES))


def throw(random: Random) -> Dice:
    """Roll the four dice."""
    return random.choice(ROLLS)


@cache
def pairings(dice: Dice) -> tuple[tuple[int, int], ...]:
    """The distinct pairs of sums that the dice offer, each pair in rising order."""
    total = sum(dice)
    sums = (dice[0] + partner for partner in dice[1:])
    return tuple(sorted({(min(one, total - one), max(one, total - one)) for one in sums}))
