"""What accuracy is made of: each decision's cost, measured against what was at stake."""

from collections.abc import Sequence

from games.engine.findings import Decision


def weigh(decisions: Sequence[Decision]) -> tuple[float, float]:
    """One player's weighted error, and the weight to divide it by."""
    return sum(one.cost for one in decisions), sum(_stake(one) for one in decisions) / 10


def _stake(decision: Decision) -> float:
    chance = decision.options[0].win_chance
    return 4 * chance * (1 - chance)
