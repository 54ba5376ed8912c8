"""Which engine this is, the games that it knows, and the levels at which it plays."""

from enum import StrEnum

from games.variants import Variant

VERSION = "1.e506d846"
"""The number of the method, then the start of the weights' SHA-256 digest."""

TARGETS = (3, 4, 5)


class Level(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


class NotCovered(ValueError):
    """The engine cannot judge this variant, or a game whose rolls were not followed."""


def covers(variant: Variant) -> bool:
    """Whether the engine knows this variant's rules."""
    return variant.target in TARGETS and not (variant.jumping or variant.forced_move)
