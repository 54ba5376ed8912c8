"""Topout's own export, which needs no surveying and so can be read a play at a time."""

import codecs
from collections.abc import Iterator
from itertools import groupby, islice
from typing import IO

from tracker.exchange.answers import SheetAnswers
from tracker.exchange.readers.sheets.arranging import arrange
from tracker.exchange.readers.sheets.charsets import find_encoding
from tracker.exchange.readers.sheets.conventions import (
    EXPORT_COLUMNS,
    FIRST_EXPORT_COLUMNS,
    unguard,
)
from tracker.exchange.readers.sheets.dates import spell
from tracker.exchange.readers.sheets.delimited import read_rows
from tracker.exchange.readers.sheets.framing import Frame
from tracker.exchange.readers.sheets.grouping import Block
from tracker.exchange.readers.sheets.labelling import label
from tracker.exchange.readers.sheets.layouts import SheetPlan
from tracker.exchange.readers.sheets.plays import PlayReader
from tracker.exchange.readers.sheets.tables import PackedRows, Table, Unclear
from tracker.exchange.reading import Item, Mistake, Source

_WIDTHS = {",".join(one).encode(): len(one) for one in (FIRST_EXPORT_COLUMNS, EXPORT_COLUMNS)}
_MOST_ROWS = 5
_PLAYER, _GUEST, _UUID = map(EXPORT_COLUMNS.index, ("player", "guest", "play_uuid"))


def players_of_export(file: IO[bytes]) -> set[str] | None:
    """None once it has been sorted, or saved with other dates: it is then a sheet like any."""
    file.seek(0)
    if not (width := _WIDTHS.get(file.readline(1000).removeprefix(codecs.BOM_UTF8).rstrip())):
        return None
    number, seats, day = 0, 0, ""
    names: set[str] = set()
    for row in islice(read_rows(file, find_encoding(file), ","), 1, None):
        if len(row.cells) != width or not row.cells[_UUID]:
            return None
        if row.cells[0] != str(number):
            number, seats = number + 1, 0
        seats += 1
        if row.cells[0] != str(number) or seats == _MOST_ROWS:
            return None
        if row.cells[1] != day:
            spelling = spell(row.cells[1])
            if seats > 1 or not spelling or str(spelling.dmy) != row.cells[1]:
                return None
            day = row.cells[1]
        if row.cells[_GUEST] == "no":
            names.add(row.cells[_PLAYER])
    return set(map(unguard, names))


def stream_export(source: Source) -> Iterator[Item]:
    table = Table(read_rows(source.file, find_encoding(source.file), ","), delimited=True)
    first = next(table.rows)
    frame = Frame(table, PackedRows([first]), first.line, first.cells, ())
    plan = SheetPlan(frame, label(frame, {}))
    layout = arrange(plan)
    reader = PlayReader(plan, layout, SheetAnswers(), source, ())
    for _number, rows in groupby(table.rows, lambda row: row.cells[0]):
        block = Block([row._replace(when=row.cells[1]) for row in rows])
        try:
            yield reader.read(block)
        except Unclear as error:
            yield Mistake(table.where(error.line or block.rows[0].line), str(error))
