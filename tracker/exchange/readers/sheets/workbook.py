"""The rows of an xlsx workbook, read straight from its XML.

openpyxl would build several objects for every cell, which is too slow for a long history.
"""

import posixpath
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from lzma import LZMAError
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile

from django.utils.translation import gettext as _
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils.cell import column_index_from_string
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from tracker.exchange.readers.sheets.kinds import wrong_file
from tracker.exchange.readers.sheets.tables import SheetRow, Table
from tracker.exchange.reading import Source, UnreadableFile

Attributes = dict[str, str]

_WORKBOOK = "xl/workbook.xml"
_CHUNK = 256 * 1024
_WIDEST = 1000
_ESCAPE = re.compile(r"_x(00[0-9A-Fa-f]{2})_")
_MERGE = re.compile(rb'mergeCell ref="([A-Z])([0-9]{1,7}):[A-Z]{1,3}([0-9]{1,7})"')
_DAMAGE = (
    *(BadZipFile, zlib.error, LZMAError, expat.ExpatError, EOFError, OSError),
    *(LookupError, ValueError, OverflowError, RuntimeError),
)


def read_workbook(source: Source) -> list[Table]:
    with _refusing_damage():
        archive = ZipFile(source.file)
        source.check_size(sum(part.file_size for part in archive.infolist()))
        _check_is_workbook(archive)
        book = _Workbook(archive)
    several = len(book.sheets) > 1
    return [Table(_unmerged(book, path), name if several else "") for name, path in book.sheets]


def _unmerged(book: "_Workbook", path: str) -> Iterator[SheetRow]:
    """Repeat a cell that is merged downwards, such as a night's date, on each of its rows."""
    merges = book.merges(path)
    running: dict[int, tuple[int, str]] = {}
    for row in book.rows(path):
        starting = merges.get(row.line, {})
        if not running and not starting:
            yield row
            continue
        running = {column: merge for column, merge in running.items() if merge[0] >= row.line}
        running |= {column: (last, row.at(column)) for column, last in starting.items()}
        cells = [*row.cells, *[""] * (max(running, default=0) + 1 - len(row.cells))]
        for column, (_last, text) in running.items():
            cells[column] = text
        yield SheetRow(row.line, cells, row.after_gap or bool(starting)) if any(cells) else row


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        message = _("This xlsx or zip file is damaged or cut short. Save or download it again.")
        raise UnreadableFile(message, "damaged") from None


def _check_is_workbook(archive: ZipFile) -> None:
    names = set(archive.namelist())
    if _WORKBOOK in names:
        return
    if "content.xml" in names:
        raise wrong_file(_("an OpenDocument file, such as .ods"))
    if "xl/workbook.bin" in names:
        raise wrong_file(_("a binary .xlsb workbook"))
    if "word/document.xml" in names:
        raise wrong_file(_("a word processor's document"))
    if "Index/Document.iwa" in names:
        raise wrong_file(_("a Numbers document"))
    raise wrong_file(_("a zip archive, not a workbook"))


def _refuse_doctype(*_declaration: object) -> None:
    raise UnreadableFile(_("The workbook declares XML entities, which are not read."), "entities")


class _LocalNames(dict[str, str]):
    def __missing__(self, tag: str) -> str:
        return self.setdefault(tag, tag.rpartition(":")[2])


class _Workbook:
    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        self.local = _LocalNames()
        links = [
            link for _tag, link in self._elements("xl/_rels/workbook.xml.rels", "Relationship")
        ]
        paths = {link["Id"]: posixpath.join("/xl", link["Target"])[1:] for link in links}
        parts = {posixpath.basename(link["Type"]): paths[link["Id"]] for link in links}
        self.epoch = WINDOWS_EPOCH
        self.sheets: list[tuple[str, str]] = []
        for tag, values in self._elements(_WORKBOOK, "workbookPr", "sheet"):
            if tag == "sheet":
                link = {self.local[key]: value for key, value in values.items()}["id"]
                self.sheets.append((values["name"], paths[link]))
            elif values.get("date1904") in ("1", "true"):
                self.epoch = MAC_EPOCH
        if len({path for _name, path in self.sheets}) < len(self.sheets):
            raise ValueError("Worksheets share a part, which would get round the size limit.")
        self.date_styles = self._date_styles(parts["styles"]) if "styles" in parts else set()
        self.strings = self._strings(parts["sharedStrings"]) if "sharedStrings" in parts else []

    def rows(self, path: str) -> Iterator[SheetRow]:
        local, strings, dates = self.local, self.strings, self.date_styles
        ready: list[SheetRow] = []
        cells: list[str] = []
        text = _Text()
        cell: Attributes = {}
        line = last_filled = column = 0

        def start(tag: str, values: Attributes) -> None:
            nonlocal cell, line, column
            tag = local[tag]
            if tag == "c":
                cell = values
                letters = values.get("r", "").rstrip("0123456789")
                column = column_index_from_string(letters) if letters else column + 1
            elif tag == "row":
                line, column = int(values.get("r", line + 1)), 0
            else:
                text.start(tag)

        def end(tag: str) -> None:
            nonlocal last_filled
            tag = local[tag]
            if tag == "c":
                if (value := text.take()) and len(cells) < column <= _WIDEST:
                    cells.extend([""] * (column - 1 - len(cells)))
                    kind = cell.get("t", "n")
                    if kind == "s":
                        value = strings[int(value)]
                    elif kind == "b":
                        value = "TRUE" if value == "1" else "FALSE"
                    elif kind == "n" and cell.get("s", "0") in dates:
                        value = self._date(value)
                    cells.append(value)
            elif tag == "row":
                if any(cells):
                    ready.append(SheetRow(line, tuple(cells), line > last_filled + 1))
                    last_filled = line
                cells.clear()
            else:
                text.end(tag)

        with _refusing_damage():
            for _chunk in self._parse(path, start, end, text.pieces.append):
                yield from ready
                ready.clear()

    def merges(self, path: str) -> dict[int, dict[int, int]]:
        """First line, then column, then last line. They follow the rows, so are searched for."""
        merges: dict[int, dict[int, int]] = {}
        with _refusing_damage(), self.archive.open(path) as part:
            text = b""
            while chunk := part.read(_CHUNK):
                text = text[-100:] + chunk
                for letters, first, last in _MERGE.findall(text):
                    if int(last) > int(first):
                        column = column_index_from_string(letters.decode()) - 1
                        merges.setdefault(int(first), {})[column] = int(last)
        return merges

    def _date(self, serial: str) -> str:
        try:
            return str(from_excel(float(serial), self.epoch))
        except (ValueError, OverflowError):
            return serial

    def _date_styles(self, path: str) -> set[str]:
        formats = {str(number): code for number, code in BUILTIN_FORMATS.items()}
        styles: list[str] = []
        for tag, values in self._elements(path, "numFmt", "cellXfs", "xf"):
            if tag == "numFmt":
                formats[values["numFmtId"]] = values["formatCode"][:255]
            elif tag == "cellXfs":
                styles.clear()  # those so far were named styles, which cells don't refer to
            else:
                styles.append(values.get("numFmtId", "0"))
        dated = {number for number, code in formats.items() if is_date_format(code)}
        return {str(index) for index, number in enumerate(styles) if number in dated}

    def _strings(self, path: str) -> list[str]:
        strings: list[str] = []
        text = _Text()

        def end(tag: str) -> None:
            if self.local[tag] == "si":
                strings.append(text.take())
            else:
                text.end(self.local[tag])

        list(self._parse(path, lambda tag, _: text.start(self.local[tag]), end, text.pieces.append))
        return strings

    def _elements(self, path: str, *tags: str) -> Iterator[tuple[str, Attributes]]:
        met: list[tuple[str, Attributes]] = []
        for _chunk in self._parse(path, lambda tag, values: met.append((self.local[tag], values))):
            yield from (element for element in met if element[0] in tags)
            met.clear()

    def _parse(
        self,
        path: str,
        start: Callable[[str, Attributes], None],
        end: Callable[[str], None] | None = None,
        text: Callable[[str], None] | None = None,
    ) -> Iterator[None]:
        """Call the handlers, pausing after each chunk."""
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartDoctypeDeclHandler = _refuse_doctype
        parser.StartElementHandler = start
        parser.EndElementHandler = end
        parser.CharacterDataHandler = text
        with self.archive.open(path) as part:
            while chunk := part.read(_CHUNK):
                parser.Parse(chunk)
                yield
        parser.Parse(b"", True)
        yield


class _Text:
    """Gathers a cell's value, passing over formulas and pronunciation guides."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self._kept: list[str] = []
        self._phonetic = False

    def start(self, tag: str) -> None:
        self.pieces.clear()
        if tag == "rPh":
            self._phonetic = True

    def end(self, tag: str) -> None:
        if tag == "rPh":
            self._phonetic = False
        elif tag == "v" or (tag == "t" and not self._phonetic):
            self._kept += self.pieces

    def take(self) -> str:
        value = "".join(self._kept)
        self._kept.clear()
        if "_x" in value:
            value = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), value)
        return value.strip()
