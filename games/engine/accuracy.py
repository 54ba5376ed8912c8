"""What accuracy is made of. `benchmarks.engine.accuracy` compares it with other measures."""

from collections.abc import Sequence
from math import expm1

from games.engine.findings import Decision

LARGE_COST = 0.04
"""In an even game, a decision that costs this much counts as about two thirds wrong."""
LEAST_WEIGHT = 0.02


def weigh(decisions: Sequence[Decision]) -> tuple[float, float]:
    """One player's weighted error, and the weight to divide it by.

    A decided game offers little to lose, so its decisions weigh little. No decision is more than
    wholly wrong, so that one blunder does not drown a game's other choices.
    """
    error = total_weight = 0.0
    for decision in decisions:
        chance = decision.options[0].win_chance
        weight = 4 * chance * (1 - chance) + LEAST_WEIGHT
        error -= weight * expm1(-decision.cost / (LARGE_COST * weight))
        total_weight += weight
    return error, total_weight
