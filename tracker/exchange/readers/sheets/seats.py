"""Who sat at a play, and what each one's own cells say."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from tracker.exchange.answers import NameAnswers
from tracker.exchange.readers.sheets import words
from tracker.exchange.readers.sheets.conventions import unguard
from tracker.exchange.readers.sheets.layouts import Layout, Slot
from tracker.exchange.readers.sheets.marks import ABSENT, Marks
from tracker.exchange.readers.sheets.names import (
    have_counts,
    read_name,
    read_names,
    split_names,
    without_count,
)
from tracker.exchange.readers.sheets.tables import SheetRow, Unclear
from tracker.exchange.roles import ColumnRole as R
from tracker.plays.drafts import SeatDraft

_EMPTY_SEAT = {"0", "x", "none", "None", "nobody", "/"}
MYSELF = {"me", "i", "myself", "ich", "moi"}
_FLAGS = {R.WINNER: "winner", R.RESULT: "winner", R.GUEST: "guest", R.RETIRED: "retired"}


class Seated(NamedTuple):
    seat: SeatDraft
    slot: Slot
    retired: bool = False
    points: float | None = None
    has_lost: bool = False


class SeatReader:
    def __init__(
        self, layout: Layout, rows: Iterable[SheetRow], names: NameAnswers, me: str = ""
    ) -> None:
        self.layout, self.names, self.me = layout, names, me
        self._slots = [
            (slot, [slot.index, *(c.index for c in slot.details.values())]) for slot in layout.slots
        ]
        # A sheet with these columns began as an export, and a name there is only ever a name.
        self.literal = R.UUID in layout.play and any(R.GUEST in s.details for s in layout.slots)
        people = [s.column.index for s in layout.slots if s.role is R.PERSON and s.column]
        self.marks = Marks.survey(rows if people else (), people, bool(layout.winner.column))
        naming = (s.column for s in [*layout.slots, layout.winner] if s.role is not R.PERSON)
        cells = [text for column in naming if column for text, _n in column.commonest]
        self._has_counts = not self.literal and have_counts(cells)
        self._read_slot = lru_cache(16384)(self._read_slot_afresh)

    def in_row(self, row: SheetRow) -> list[Seated]:
        seated: list[Seated] = []
        try:
            for slot, columns in self._slots:
                seated += self._read_slot(slot, tuple(map(row.at, columns)))
        except Unclear as error:
            error.line = row.line
            raise
        return seated

    def tidy(self, text: str) -> str:
        """In a sheet that writes "Ada 3", the usual "Ada (3)"."""
        name = without_count(text) if self._has_counts else text
        return text if name == text or len(split_names(text)) > 1 else f"{name} ({text[-1]})"

    def person(self, seat: SeatDraft) -> SeatDraft:
        """The seat, as the answers about its name have it."""
        if self.me and seat.name.casefold() in MYSELF:
            return replace(seat, name=self.me)
        return self.names.seat(seat)

    def details(self, slot: Slot, texts: Sequence[str]) -> dict[str, Any]:
        """Values for a seat's fields, leaving out what the cells don't state."""
        stated: dict[str, Any] = {}
        for (role, column), text in zip(slot.details.items(), texts, strict=True):
            heading = column.title
            if role is R.COUNT:
                stated["columns_claimed"] = words.read_count(text.rstrip("* "), heading)
            elif role is R.POINTS:
                stated["points"] = words.read_points(text, heading)
            elif role is R.COLUMNS:
                stated["columns"] = words.read_list(text, heading)
            elif role is R.PLACE or (role is R.RESULT and words.mark(text) in words.ORDINALS):
                stated["place"] = words.read_position(text, heading)
            elif role is R.TURN and words.is_flag(text):
                stated["turn_order"] = 1 if words.read_flag(text, heading) else None
            elif role is R.TURN:
                stated["turn_order"] = words.read_position(text, heading)
            elif words.read_flag(text, heading, column.values):
                stated[_FLAGS[role]] = True
            elif _FLAGS[role] == "winner" and not words.is_blank(text):
                stated["has_lost"] = True
        return {name: value for name, value in stated.items() if value is not None}

    def _read_slot_afresh(self, slot: Slot, texts: tuple[str, ...]) -> tuple[Seated, ...]:
        seats = self._named(slot, self.tidy(texts[0]), texts[1:])
        if not seats and slot.role is R.PERSON:
            return ()
        stated = self.details(slot, texts[1:])
        own = {key: stated.pop(key) for key in ("retired", "points", "has_lost") if key in stated}
        if not seats:
            if stated.get("winner") or stated.get("columns") or stated.get("columns_claimed"):
                raise Unclear(_("There is a result with no name beside it."))
            return ()
        if len(seats) > 1 and stated and slot.role is not R.PLACE:
            message = _("“%(names)s” share one result. Write each score in brackets: Ada (2).")
            raise Unclear(message, names=texts[0])
        if slot.role is R.PLACE:
            places = (slot.place or one.place or n for n, one in enumerate(seats, 1))
            seats = [replace(one, place=n) for one, n in zip(seats, places, strict=True)]
        return tuple(Seated(self.person(replace(one, **stated)), slot, **own) for one in seats)

    def _named(self, slot: Slot, text: str, details: Sequence[str]) -> list[SeatDraft]:
        if slot is self.layout.me:
            return [SeatDraft(slot.person)]
        if slot.role is R.PERSON:
            person = read_name(slot.person)
            if slot.column:
                return [seat] if (seat := self.marks.read(person, text)) else []
            is_there = any(words.mark(cell) not in ABSENT for cell in details)
            return [person] if is_there else []
        if slot.role is not R.PLAYER:
            return read_names(text)
        if self.literal:
            return [SeatDraft(unguard(text))] if text else []
        unused = not text or (not self.layout.row_per_player and text.casefold() in words.NOTHING)
        return [] if unused or (slot.tag > "2" and text in _EMPTY_SEAT) else [read_name(text)]
