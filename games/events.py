"""What can happen in a game."""

from dataclasses import dataclass

from games.dice import Dice


@dataclass(frozen=True, slots=True)
class Roll:
    dice: Dice


@dataclass(frozen=True, slots=True)
class Move:
    columns: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Stop:
    pass


@dataclass(frozen=True, slots=True)
class Claim:
    """Columns topped in one stop, in a game whose rolls are not followed."""

    seat: int
    columns: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class ClaimsOnly:
    """From here on the rolls are not followed, only the claims."""


Event = Roll | Move | Stop | Claim | ClaimsOnly
