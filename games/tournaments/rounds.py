"""What has happened in a tournament so far."""

from collections.abc import Sequence
from typing import NamedTuple


class Outcome(NamedTuple):
    place: int
    columns: int | None = None
    """How many were claimed. None means unknown."""


class Sitting(NamedTuple):
    """One table of one round. A player who sits alone has a bye."""

    players: Sequence[int]
    """In turn order."""
    outcomes: Sequence[Outcome] = ()
    """In the same order. Empty until there is a result."""

    @property
    def is_bye(self) -> bool:
        return len(self.players) == 1

    @property
    def finishers(self) -> list[tuple[int, Outcome]]:
        """Each player with their outcome, where a bye is a first place."""
        outcomes = [Outcome(1)] if self.is_bye else self.outcomes
        return list(zip(self.players, outcomes, strict=False))


Round = Sequence[Sitting]
