"""A game as the log of what was entered, in which an undo is one more entry."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple, Self

from games.events import Claim, ClaimsOnly, Event, Move, Roll, Stop
from games.messages import gettext_noop as _
from games.position import Position
from games.turns import IllegalEvent, apply


@dataclass(frozen=True, slots=True)
class Undo:
    """Takes back the latest event that still stands."""


Entry = Event | Undo

ENTRY_TYPES: dict[str, type[Entry]] = {
    "roll": Roll,
    "move": Move,
    "stop": Stop,
    "claim": Claim,
    "claims_only": ClaimsOnly,
    "undo": Undo,
}
_NAMES = {kind: name for name, kind in ENTRY_TYPES.items()}


def write_entry(entry: Entry) -> dict[str, Any]:
    """The entry as a record that JSON can hold."""
    return {"type": _NAMES[type(entry)], **asdict(entry)}


def read_entry(record: Mapping[str, Any]) -> Entry:
    """The reverse of `write_entry`, also after a trip through JSON."""
    values: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in record.items()
    }
    return ENTRY_TYPES[values.pop("type")](**values)


class Step(NamedTuple):
    before: Position
    event: Event
    after: Position

    @property
    def ends_turn(self) -> bool:
        busts = isinstance(self.event, Roll) and self.after.just_busted
        return busts or isinstance(self.event, Stop | Claim)


@dataclass(frozen=True, slots=True)
class Logbook:
    opening: Position
    rolls_are_final: bool = False
    """For dice that nobody typed in, where undoing a roll could only be a second try."""
    steps: tuple[Step, ...] = ()

    @property
    def position(self) -> Position:
        return self.steps[-1].after if self.steps else self.opening

    @property
    def can_undo(self) -> bool:
        return bool(self.steps) and not (
            self.rolls_are_final and isinstance(self.steps[-1].event, Roll)
        )

    def after(self, entry: Entry) -> Self:
        """The logbook with one more entry.

        Raises `IllegalEvent`, with the reason, if the rules forbid the entry.
        """
        if not isinstance(entry, Undo):
            step = Step(self.position, entry, apply(self.position, entry))
            return replace(self, steps=(*self.steps, step))
        if not self.steps:
            raise IllegalEvent(_("There is nothing to undo."))
        if not self.can_undo:
            raise IllegalEvent(_("A roll that the app made cannot be taken back."))
        return replace(self, steps=self.steps[:-1])

    def after_all(self, entries: Iterable[Entry]) -> Self:
        """The logbook with these entries added in order, each checked as by `after`."""
        book = self
        for entry in entries:
            book = book.after(entry)
        return book
