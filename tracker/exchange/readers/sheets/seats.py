"""Who sat at a play and how each did, from its row or rows."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from tracker.clubs.text import name_key, spelling_key
from tracker.exchange.readers.sheets import words
from tracker.exchange.readers.sheets.conventions import unguard
from tracker.exchange.readers.sheets.headers import ColumnRole
from tracker.exchange.readers.sheets.layouts import Layout
from tracker.exchange.readers.sheets.marks import Marks
from tracker.exchange.readers.sheets.names import read_name, read_names, split_names
from tracker.exchange.readers.sheets.tables import SheetRow, Unclear
from tracker.plays.drafts import SeatDraft

_NO_WINNER = re.compile(
    r"draw|tied?|none|nobody|no one|no winner|unfinished|abandoned|cancell?ed|dnf|tbd"
)
_SEAT_NUMBER = re.compile(r"(?:(?:player|p) )?([1-9a-d])(?: 0)?")
_EMPTY_SEAT = {"0", "x", "none", "None", "nobody", "/"}
_key = lru_cache(4096)(name_key)
_spelling = lru_cache(4096)(spelling_key)


class Seated(NamedTuple):
    seat: SeatDraft
    slot: str
    """The `Heading.seat` that it was read from."""
    retired: bool = False


class SeatReader:
    def __init__(self, layout: Layout, rows: Iterable[SheetRow]) -> None:
        self.layout = layout
        self._slots = [
            (slot, [heading.column for heading in columns.values()])
            for slot, columns in layout.seats.items()
            if slot != "winner"
        ]
        if all(slot.isdigit() for slot, _columns in self._slots):
            self._slots.sort()
        # A sheet with these columns began as an export, and a name there is only ever a name.
        self.literal = ColumnRole.UUID in layout.play and ColumnRole.GUEST in layout.seats.get(
            "", ()
        )
        people = [
            c[ColumnRole.UNKNOWN].column for c in layout.seats.values() if ColumnRole.UNKNOWN in c
        ]
        self._marks = Marks.survey(
            list(rows) if people else (), people, layout.column(ColumnRole.WINNER)
        )
        self._read_slot = lru_cache(16384)(self._read_slot_afresh)
        self._about_everyone = not layout.play.keys().isdisjoint(
            (
                ColumnRole.WINNER,
                ColumnRole.RESULT,
                ColumnRole.STARTER,
                ColumnRole.COUNT,
                ColumnRole.LIST,
            )
        )

    def in_row(self, row: SheetRow) -> list[Seated]:
        seated: list[Seated] = []
        try:
            for slot, columns in self._slots:
                seated += self._read_slot(slot, tuple(map(row.at, columns)))
        except Unclear as error:
            error.line = row.line
            raise
        return seated

    def in_play(self, rows: Sequence[SheetRow], cells: dict[ColumnRole, str]) -> list[Seated]:
        """`cells` are those about the play as a whole."""
        seated = [one for row in rows for one in self.in_row(row)]
        if self._about_everyone:
            winner = cells.get(ColumnRole.WINNER) or cells.get(ColumnRole.RESULT, "")
            self._mark_winner(seated, winner, rows[0])
            self._mark_starter(seated, cells.get(ColumnRole.STARTER, ""))
            self._share_scores(seated, cells)
        if not self.layout.row_per_player:
            self._infer_winner(seated, rows[0])
        if not self.literal and any(one.seat.columns for one in seated):
            return [_with_lone_column(one, self.layout) for one in seated]
        return seated

    def _read_slot_afresh(self, slot: str, texts: tuple[str, ...]) -> tuple[Seated, ...]:
        cells = dict(zip(self.layout.seats[slot], texts, strict=True))
        seats = self._named(slot, cells)
        stated = self._details(slot, cells)
        if not seats:
            if stated.get("winner") or stated.get("columns") or stated.get("columns_claimed"):
                raise Unclear(_("There is a result with no name beside it."))
            return ()
        if len(seats) > 1 and stated:
            message = _("“%(names)s” share one result. Write each score in brackets: Ada (2).")
            raise Unclear(message, names=cells[ColumnRole.PLAYERS])
        if slot.startswith("place "):
            stated.setdefault("place", int(slot.removeprefix("place ")[:9]))
        retired = stated.pop("retired", False)
        return tuple(Seated(replace(seat, **stated), slot, retired) for seat in seats)

    def _named(self, slot: str, cells: dict[ColumnRole, str]) -> list[SeatDraft]:
        if slot.startswith("@"):
            person = read_name(slot[1:])
            if ColumnRole.UNKNOWN in cells:
                seat = self._marks.read(person, cells[ColumnRole.UNKNOWN])
                return [seat] if seat else []
            return (
                [person] if any(c.casefold() not in words.NOTHING for c in cells.values()) else []
            )
        if ColumnRole.PLAYERS in cells:
            return read_names(cells[ColumnRole.PLAYERS])
        name = cells[ColumnRole.PLAYER]
        if self.literal:
            return [SeatDraft(unguard(name))] if name else []
        if slot.startswith("place "):
            return read_names(name)  # a shared place
        unused = not name or (slot and name.casefold() in words.NOTHING)
        unused = unused or (slot in ("3", "4", "5") and name in _EMPTY_SEAT)
        return [] if unused else [read_name(name)]

    def _details(self, slot: str, cells: dict[ColumnRole, str]) -> dict[str, Any]:
        """Values for a seat's fields, leaving out what the cells don't state."""
        stated: dict[str, Any] = {}
        for role, text in cells.items():
            heading = self.layout.seats[slot][role].text
            if role is ColumnRole.COUNT:
                stated["columns_claimed"] = words.read_count(text, heading)
            elif role is ColumnRole.LIST:
                stated["columns"] = words.read_list(text, heading)
            elif role is ColumnRole.PLACE:
                stated["place"] = words.read_position(text, heading)
            elif role is ColumnRole.TURN:
                stated["turn_order"] = words.read_position(text, heading)
            elif role in _FLAGS and words.read_flag(text, heading):
                stated.update([_FLAGS[role]])
        return {field: value for field, value in stated.items() if value is not None}

    def _mark_winner(self, seated: list[Seated], text: str, row: SheetRow) -> None:
        if _find(seated, text) is None:
            if words.is_blank(text) or _NO_WINNER.fullmatch(words.plain(text)):
                return
            text = re.sub(r"(?i) (won|wins)!?$", "", text)
        columns = self.layout.seats.get("winner", {})
        stated = self._details("winner", {r: row.at(h.column) for r, h in columns.items()})
        stated.pop("retired", None)
        whole = _find(seated, text) is not None or not self._may_add_winner
        for name in [text] if whole else split_names(text):
            winner = read_name(name)
            index = _find(seated, name)
            if index is None and (index := _find(seated, winner.name)) is None:
                self._check_can_join(seated, winner.name)
                seated.insert(index := 0, Seated(winner, "winner"))
            own = {"columns_claimed": winner.columns_claimed, "columns": winner.columns}
            _state(seated, index, winner=True, **(own | stated))

    @property
    def _may_add_winner(self) -> bool:
        slots = self.layout.seats
        if self.layout.row_per_player or self.layout.column_per_person:
            return False
        return "1" not in slots and "place 1" not in slots

    def _check_can_join(self, seated: list[Seated], name: str) -> None:
        if not self._may_add_winner or words.whole_number(name) is not None:
            raise Unclear(_("The winner, “%(name)s”, is not one of the players."), name=name)
        for seat, slot, _retired in seated:
            one, other = f" {words.plain(name)} ", f" {words.plain(seat.name)} "
            if not slot and one.strip() and (one in other or other in one):
                message = _(
                    "Is the winner, “%(name)s”, the same as “%(other)s”? List every player, with "
                    "commas between them, and spell the winner the same way."
                )
                raise Unclear(message, name=name, other=seat.name)

    def _mark_starter(self, seated: list[Seated], text: str) -> None:
        if words.is_blank(text):
            return
        if (index := _find(seated, text)) is None:
            raise Unclear(_("“%(name)s” started, but is not one of the players."), name=text)
        _state(seated, index, turn_order=1)

    def _share_scores(self, seated: list[Seated], cells: dict[ColumnRole, str]) -> None:
        """One cell for the play: the winner's columns, or everyone's counts as in "3-1"."""
        winner = next((index for index, one in enumerate(seated) if one.seat.winner), None)
        for role in (ColumnRole.COUNT, ColumnRole.LIST):
            if words.is_blank(text := cells.get(role, "")):
                continue
            heading = self.layout.play[role].text
            numbers = words.read_list(text, heading) or (0,)
            if role is ColumnRole.LIST and winner is not None:
                _state(seated, winner, columns=numbers)
            elif role is ColumnRole.COUNT and len(numbers) == 1 and winner is not None:
                _state(seated, winner, columns_claimed=numbers[0])
            elif role is ColumnRole.COUNT and len(numbers) == len(seated):
                if winner is not None and len(numbers) == 2:
                    numbers = tuple(sorted(numbers, reverse=winner == 0))
                for index, count in enumerate(numbers):
                    _state(seated, index, columns_claimed=count)
            else:
                message = _("It is unclear whose “%(text)s” under “%(heading)s” is.")
                raise Unclear(message, text=text, heading=heading)

    def _infer_winner(self, seated: list[Seated], row: SheetRow) -> None:
        """In "Player, Opponent, Result", a loss is the opponent's win."""
        own = self.layout.seats.get("1", {})
        result = own.get(ColumnRole.RESULT) or own.get(ColumnRole.WINNER)
        if result and len(seated) == 2 and seated[1].slot.startswith("rival"):
            mark = words.mark(row.at(result.column))
            if mark in words.LOST or mark in words.NO:
                _state(seated, 1, winner=True)


_FLAGS: dict[ColumnRole, tuple[str, object]] = {
    ColumnRole.WINNER: ("winner", True),
    ColumnRole.RESULT: ("winner", True),
    ColumnRole.STARTER: ("turn_order", 1),
    ColumnRole.GUEST: ("guest", True),
    ColumnRole.RETIRED: ("retired", True),
}


def _find(seated: list[Seated], text: str) -> int | None:
    """The seat that a name, or a label such as "Player 2", refers to."""
    for index, one in enumerate(seated):
        if _spelling(one.seat.name) == _spelling(text):
            return index
    for index, one in enumerate(seated):
        # Listed as the loser, O’Dell is someone other than the winner O'Dell.
        if _key(one.seat.name) == _key(text) and not one.slot.startswith("loser"):
            return index
    if label := _SEAT_NUMBER.fullmatch(words.plain(text)):
        slot = label[1].translate(str.maketrans("abcd", "1234"))
        return next((index for index, one in enumerate(seated) if one.slot == slot), None)
    return None


def _state(seated: list[Seated], index: int, **values: Any) -> None:
    seat = seated[index].seat
    values = {field: value for field, value in values.items() if value is not None}
    if any(getattr(seat, f) not in (None, v) for f, v in values.items() if f != "winner"):
        raise Unclear(_("The row gives %(name)s two different results."), name=seat.name)
    seated[index] = seated[index]._replace(seat=replace(seat, **values))


def _with_lone_column(one: Seated, layout: Layout) -> Seated:
    """Beside "Ada (6 7 8)", "Ben (2)" is column 2 and not a count."""
    count, own = one.seat.columns_claimed, layout.seats.get(one.slot, {})
    counted = (
        ColumnRole.COUNT in own or ColumnRole.COUNT in layout.play or ColumnRole.LIST in layout.play
    )
    if counted or one.seat.columns is not None or count is None or count < 2:
        return one
    return one._replace(seat=replace(one.seat, columns=(count,), columns_claimed=None))
