"""Turn the rows of one play into a draft, or into the reason why there is none."""

from collections.abc import Sequence
from uuid import UUID

from django.utils.translation import gettext as _

from tracker.exchange.readers.sheets import words
from tracker.exchange.readers.sheets.conventions import unguard
from tracker.exchange.readers.sheets.dates import day_of, read_day
from tracker.exchange.readers.sheets.grouping import Block
from tracker.exchange.readers.sheets.headers import ColumnRole, Header
from tracker.exchange.readers.sheets.seats import SeatReader
from tracker.exchange.readers.sheets.tables import SheetRow, Table, Unclear
from tracker.exchange.reading import DateOrder, Found, LeftOut, Mistake, Person
from tracker.plays.drafts import PlayDraft

_UNREAD = (ColumnRole.PLAY, ColumnRole.TIME, ColumnRole.YEAR, ColumnRole.MONTH)


class PlayReader:
    def __init__(self, table: Table, header: Header, seats: SeatReader, order: DateOrder) -> None:
        self.table, self.seats, self.order = table, seats, order
        self.layout = seats.layout
        self._columns = [(r, h.column) for r, h in self.layout.play.items() if r not in _UNREAD]
        self._width = header.width
        headed = {heading.column for heading in header.headings}
        lists = [
            c[ColumnRole.PLAYERS] for c in self.layout.seats.values() if ColumnRole.PLAYERS in c
        ]
        self._spills = [h.column + 1 for h in lists if h.column + 1 not in headed]

    def read(self, block: Block) -> Found | LeftOut | Mistake:
        line = block.rows[0].line
        try:
            return self._read(block, self.table.where(line))
        except Unclear as error:
            return Mistake(self.table.where(error.line or line), str(error))

    def _read(self, block: Block, where: str) -> Found | LeftOut:
        rows = block.rows
        if not block.divisible:
            message = _(
                "The rows from here to line %(last)s could be divided into plays in several ways. "
                "Number the plays in a column called Play, or put an empty row between them."
            )
            raise Unclear(message, last=str(rows[-1].line))
        for row in rows:
            if self._spills or len(row.cells) > self._width:
                self._check_fits(row)
        cells = {role: self._shared(rows, role, column) for role, column in self._columns}
        seated = self.seats.in_play(rows, cells)
        if not seated:
            return LeftOut(where, _("It names no players."))
        draft = PlayDraft(
            [one.seat for one in seated],
            read_day(cells[ColumnRole.DATE], self.order),
            _variant(cells),
            unguard(cells.get(ColumnRole.LOCATION, "")),
            unguard(cells.get(ColumnRole.NOTES, "")),
            self._uuid(cells.get(ColumnRole.UUID, "")),
        )
        if not any(one.retired for one in seated):
            return Found(where, draft)
        people = [
            None if s.guest else Person(s.name, retired=retired) for s, _slot, retired in seated
        ]
        return Found(where, draft, people=people)

    def _check_fits(self, row: SheetRow) -> None:
        beyond = row.cells[self._width :] if self.table.delimited else ()
        if stray := next(filter(None, (*beyond, *map(row.at, self._spills))), ""):
            message = _(
                "“%(text)s” stands under no heading. Give its column one, or put quotation marks "
                "around a cell that holds the separator."
            )
            raise Unclear(message, row.line, text=stray)

    def _shared(self, rows: Sequence[SheetRow], role: ColumnRole, column: int) -> str:
        """What the play's rows say in a column, on one of them or on all."""
        if len(rows) == 1:
            return rows[0].at(column)
        texts = {text: row.line for row in rows if (text := row.at(column))}
        if len(texts) < 2:
            return next(iter(texts), "")
        if role is ColumnRole.NOTES:
            return "\n".join(map(unguard, texts))
        first, *others = texts
        for other in others:
            if self._meaning(role, other) != self._meaning(role, first):
                message = _("One play has both “%(one)s” and “%(other)s” under “%(heading)s”.")
                heading = self.layout.play[role].text
                raise Unclear(message, texts[other], one=first, other=other, heading=heading)
        return first

    def _meaning(self, role: ColumnRole, text: str) -> object:
        if role is ColumnRole.DATE:
            return day_of(text, self.order)
        return (role is ColumnRole.VARIANT and words.find_variant(text)) or words.plain(text)

    def _uuid(self, text: str) -> UUID | None:
        try:
            return UUID(text) if text else None
        except ValueError:
            message = _("“%(text)s” is not a play's uuid. Leave the cell blank for a new play.")
            raise Unclear(message, text=text) from None


def _variant(cells: dict[ColumnRole, str]) -> str:
    title, text = cells.get(ColumnRole.GAME), cells.get(ColumnRole.VARIANT, "")
    if title == "":
        raise Unclear(_("The game is not named, and the sheet has a column for that."))
    if title and not text:
        return words.variant_in_title(title) or title
    return words.find_variant(text) or text
