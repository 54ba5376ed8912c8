"""One table of plays: its header, its layout, and its rows sorted from those that are no plays."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Self

from django.utils.translation import gettext as _

from games.variants import MAX_PLAYERS
from tracker.exchange.readers.sheets import words
from tracker.exchange.readers.sheets.conventions import unguard
from tracker.exchange.readers.sheets.dates import spell
from tracker.exchange.readers.sheets.grouping import Block, Grouper
from tracker.exchange.readers.sheets.headers import ColumnRole, Header, find_header
from tracker.exchange.readers.sheets.layouts import Layout, find_layout
from tracker.exchange.readers.sheets.ordering import in_order_played
from tracker.exchange.readers.sheets.plays import PlayReader
from tracker.exchange.readers.sheets.seats import SeatReader
from tracker.exchange.readers.sheets.tables import SheetRow, Table, shorten
from tracker.exchange.reading import DateOrder, Item, LeftOut, Mistake, check_play_count

_TOTALS = re.compile(
    r"((grand|sub|season|overall) ?)?(totals?|sums?|summe|gesamt|averages?|avg|mean)( .*)?"
    r"|wins|losses|win rate|games|games (played|won)|plays|count"
)
_BATCH = 10_000


@dataclass
class Sheet:
    table: Table
    header: Header
    layout: Layout
    rows: list[SheetRow]
    asides: list[LeftOut | Mistake]

    @classmethod
    def load(cls, table: Table, top: Sequence[SheetRow]) -> Self | None:
        """`top` has the rows already taken from the table. None if they show no known layout."""
        if not (header := find_header(top)):
            return None
        below = (row for row in chain(top, table.rows) if row.line > header.row.line)
        asides: list[LeftOut | Mistake] = []
        rows = _hold(_sift(table, header, below, asides), header)
        if not (layout := find_layout(header, rows)):
            return None
        for heading in layout.unread:
            from openpyxl.utils.cell import get_column_letter  # large, and seldom needed

            where = _("Column %(letter)s") % {"letter": get_column_letter(heading.column + 1)}
            reason = _("“%(heading)s” does not hold a player's results.")
            asides.append(LeftOut(where, reason % {"heading": shorten(heading.text)}))
        rows = _with_carried_dates(_with_whole_dates(rows, layout), layout)
        return cls(table, header, layout, rows, asides)

    def dates(self) -> dict[str, str]:
        """Each date as it is written, and where it first stands."""
        column = self.layout.column(ColumnRole.DATE)
        lines = {row.at(column): row.line for row in reversed(self.rows)}
        return {
            text: self.table.where(lines[text]) for text in sorted(lines, key=lines.__getitem__)
        }

    def exported_players(self) -> set[str]:
        """The regulars' names in rows that Topout wrote, where each spelling is one player."""
        own, uuid = self.layout.seats.get("", {}), self.layout.column(ColumnRole.UUID)
        if ColumnRole.PLAYER not in own or ColumnRole.GUEST not in own:
            return set()
        name, guest = own[ColumnRole.PLAYER].column, own[ColumnRole.GUEST].column
        rows = (row for row in self.rows if row.at(uuid) and words.mark(row.at(guest)) in words.NO)
        return {unguard(row.at(name)) for row in rows}

    def read(self, order: DateOrder) -> tuple[int, int, Iterator[Item]]:
        """How many plays are of this game and of others, and the items."""
        seats = SeatReader(self.layout, (row for row in self.rows if self._is_ours([row])))
        if self.layout.row_per_player:
            blocks = list(Grouper(seats, order).blocks(self.rows))
        else:
            blocks = [Block([row]) for row in self.rows]
        ours = in_order_played([b for b in blocks if self._is_ours(b.rows)], self.layout, order)
        reader = PlayReader(self.table, self.header, seats, order)
        return len(ours), len(blocks) - len(ours), chain(map(reader.read, ours), self.asides)

    def _is_ours(self, rows: Sequence[SheetRow]) -> bool:
        if ColumnRole.GAME not in self.layout.play:
            return True
        titles = [title for row in rows if (title := row.at(self.layout.column(ColumnRole.GAME)))]
        return not titles or any(map(words.variant_in_title, titles))


def _sift(
    table: Table, header: Header, rows: Iterable[SheetRow], asides: list[LeftOut | Mistake]
) -> Iterator[SheetRow]:
    """Leave out totals, captions and repeats of the header."""
    dates = [heading.column for heading in header.headings if heading.role is ColumnRole.DATE]
    names = [heading.column for heading in header.headings if heading.role is ColumnRole.PLAYER]
    headings = [words.plain(cell) for cell in header.row.cells if cell]
    gap = False
    for row in rows:
        if not any(map(spell, map(row.at, dates))):
            filled = [cell for cell in row.cells if cell]
            if [words.plain(cell) for cell in filled] == headings:
                gap = True
                continue
            if reason := _why_no_play(filled, row.at(dates[0]), any(map(row.at, names[:1]))):
                check_play_count(len(asides))
                asides.append(LeftOut(table.where(row.line), reason))
                gap = True
                continue
        yield row._replace(after_gap=True) if gap else row
        gap = False


def _why_no_play(filled: list[str], date: str, named: bool) -> str:
    if any(_TOTALS.fullmatch(words.plain(label)) for label in (filled[0], date)):
        return _("It is a row of totals.")
    is_caption = len(filled) == 1 and not named and not re.search(r"^\S*[0-9]+$", filled[0])
    if is_caption or re.match(r"#\s*[^\W\d]{2,}\s", filled[0]):
        return _("“%(text)s” is a caption, not a play.") % {"text": shorten(filled[0])}
    return ""


def _hold(rows: Iterator[SheetRow], header: Header) -> list[SheetRow]:
    """Keep the rows in memory, with one copy of each text, refusing too many as they come."""
    by_player = any(h.role is ColumnRole.PLAYER and not h.seat for h in header.headings)
    held: list[SheetRow] = []
    while batch := list(islice(rows, _BATCH)):
        one_copy = dict[str, str]().setdefault
        held += [
            SheetRow(line, tuple(map(one_copy, cells, cells)), gap) for line, cells, gap in batch
        ]
        check_play_count(len(held) // (MAX_PLAYERS if by_player else 1))
    return held


def _with_carried_dates(rows: list[SheetRow], layout: Layout) -> list[SheetRow]:
    """Where a sheet gives each night's date once and for all, the plays below it share it.

    A sheet that ever repeats a date, or lacks only the odd one, has simply lost those.
    """
    column = layout.play[ColumnRole.DATE].column
    written = [text for row in rows if (text := row.at(column))]
    missing = len(rows) - len(written)
    if layout.row_per_player or len(set(written)) < len(written) or missing < max(2, len(rows) / 4):
        return rows
    carried, day = [], ""
    for row in rows:
        day = row.at(column) or day
        cells = (*map(row.at, range(column)), day, *row.cells[column + 1 :])
        carried.append(row._replace(cells=cells))
    return carried


def _with_whole_dates(rows: list[SheetRow], layout: Layout) -> list[SheetRow]:
    """Join a date that is spread over columns for the day, the month and the year."""
    days, months, years = map(layout.column, (ColumnRole.DATE, ColumnRole.MONTH, ColumnRole.YEAR))
    if days is None or years is None:
        return rows

    def joined(row: SheetRow) -> SheetRow:
        day = row.at(days)
        if not day or spell(day):
            return row
        if months is not None and day.isdigit():
            day = f"{row.at(years)}-{row.at(months)}-{day}"
        else:
            day = f"{day} {row.at(years)}"
        return row._replace(cells=(*row.cells[:days], day, *row.cells[days + 1 :]))

    return [joined(row) for row in rows]
