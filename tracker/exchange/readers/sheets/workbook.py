"""The worksheets of an xlsx, xlsb, xls or ods file, as rows of text within the limits."""

from collections.abc import Iterator
from functools import partial
from typing import IO
from zipfile import ZipFile

from django.utils.translation import gettext as _

from tracker.exchange.readers.sheets.converting import read_converted
from tracker.exchange.readers.sheets.kinds import is_zip, wrong_file
from tracker.exchange.readers.sheets.ods import merges_of_ods
from tracker.exchange.readers.sheets.tables import SheetRow, Table
from tracker.exchange.readers.sheets.worksheets import (
    MOST_CELLS,
    Worksheet,
    check_sheet_count,
    damaged,
    refusing_damage,
    too_much,
)
from tracker.exchange.readers.sheets.xlsx import read_xlsx
from tracker.exchange.reading import MEGABYTE, Source

_MOST_PARTS = 20_000


def read_workbook(source: Source) -> list[Table]:
    """Raises `UnreadableFile`, now or while the rows are gone through."""
    source.check_size()
    with refusing_damage():
        sheets = _read_zip(source) if is_zip(source.file) else read_converted(source, "xls")
    check_sheet_count(len(sheets))
    budget = _Budget(source)
    return [
        Table(budget.spend(_unmerged(sheet)), sheet.name if len(sheets) > 1 else "")
        for sheet in sheets
    ]


def _read_zip(source: Source) -> list[Worksheet]:
    if _count_parts(source.file) > _MOST_PARTS:
        raise wrong_file(_("a zip archive, not a workbook"))
    archive = ZipFile(source.file)
    source.check_size(sum(part.file_size for part in archive.infolist()))
    names = set(archive.namelist())
    if "xl/workbook.xml" in names:
        return read_xlsx(archive)
    if "xl/workbook.bin" in names:
        return _convert_zip(source, archive, "xlsb")
    if "content.xml" in names:
        if "mimetype" in names and b"spreadsheet" not in archive.open("mimetype").read(100):
            raise wrong_file(_("an OpenDocument file, but no spreadsheet"))
        sheets = _convert_zip(source, archive, "ods")
        merges = merges_of_ods(archive)
        return [sheet._replace(merges=merges.get(sheet.name, [])) for sheet in sheets]
    if "word/document.xml" in names:
        raise wrong_file(_("a word processor's document"))
    if "Index/Document.iwa" in names:
        raise wrong_file(_("a Numbers document"))
    raise wrong_file(_("a zip archive, not a workbook"))


def _convert_zip(source: Source, archive: ZipFile, extension: str) -> list[Worksheet]:
    # The limit was checked against the sizes that the parts declare, which calamine ignores.
    if archive.testzip():
        raise damaged()
    return read_converted(source, extension)


def _count_parts(file: IO[bytes]) -> int:
    """Roughly, and before `ZipFile` makes an object of each."""
    file.seek(0)
    return sum(chunk.count(b"PK\x01\x02") for chunk in iter(partial(file.read, MEGABYTE), b""))


def _unmerged(sheet: Worksheet) -> Iterator[SheetRow]:
    """Repeat a cell that is merged downwards, such as a night's date, on each of its rows."""
    merges = sorted(sheet.merges, reverse=True)
    running: dict[int, tuple[int, str]] = {}
    for row in sheet.rows:
        starting = {}
        while merges and merges[-1].first <= row.line:
            if (merge := merges.pop()).first == row.line:
                starting[merge.column] = merge.last
        if not running and not starting:
            yield row
            continue
        running = {column: merge for column, merge in running.items() if merge[0] >= row.line}
        running |= {column: (last, row.at(column)) for column, last in starting.items()}
        cells = [*row.cells, *[""] * (max(running, default=0) + 1 - len(row.cells))]
        for column, (_last, text) in running.items():
            cells[column] = text
        yield SheetRow(row.line, cells, row.after_gap or bool(starting)) if any(cells) else row


class _Budget:
    """A few bytes can stand for a long text used again, or for a row of empty cells."""

    def __init__(self, source: Source) -> None:
        self._cells, self._characters = MOST_CELLS, source.max_bytes

    def spend(self, rows: Iterator[SheetRow]) -> Iterator[SheetRow]:
        for row in rows:
            self._cells -= len(row.cells)
            self._characters -= sum(map(len, row.cells))
            if self._cells < 0 or self._characters < 0:
                raise too_much()
            yield row
