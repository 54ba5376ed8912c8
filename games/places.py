"""Places, with ties sharing one: 1, 2, 2, 4."""

from collections.abc import Sequence


def places_by(scores: Sequence[float]) -> list[int]:
    """Each score's place, where a higher score is better."""
    return [1 + sum(other > score for other in scores) for score in scores]
