"""The rows of an xlsx workbook, read straight from its XML.

openpyxl would build several objects for every cell, which is too slow for a long history.
calamine is quicker, but holds a whole worksheet as a grid, and drops the text of numbers and
errors, on which the keys of earlier imports depend.
"""

import posixpath
import re
from collections.abc import Iterator
from datetime import timedelta
from sys import getsizeof
from zipfile import ZipFile

from tracker.exchange.readers.sheets.converter import duration_text
from tracker.exchange.readers.sheets.tables import SheetRow
from tracker.exchange.readers.sheets.worksheets import (
    WIDEST,
    Merge,
    MergeFilter,
    Worksheet,
    refusing_damage,
    too_much,
)
from tracker.exchange.readers.sheets.xlsx_notation import (
    BUILT_IN_DATE_FORMATS,
    MAC_EPOCH,
    WINDOWS_EPOCH,
    column_number,
    moment_of,
    shows_a_date,
    shows_a_duration,
)
from tracker.exchange.readers.xml_parsing import Attributes, XmlParser
from tracker.exchange.reading import MEGABYTE

_CHUNK = 64 * 1024
_LONGEST_CELL = 256 * 1024  # Excel stops at 32,767 characters
_OUTLINE_MEMORY = 100 * MEGABYTE
_STRINGS_MEMORY = 150 * MEGABYTE
_ESCAPE = re.compile(r"_x(00[0-9A-Fa-f]{2})_")
_MERGE = re.compile(rb'mergeCell ref="([A-Z])([0-9]{1,7}):[A-Z]{1,3}([0-9]{1,7})"')


def read_xlsx(archive: ZipFile) -> list[Worksheet]:
    book = _Workbook(archive)
    return [Worksheet(name, book.rows(path), book.merges(path)) for name, path in book.sheets]


class _Workbook:
    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        self.wanted = MergeFilter()
        links = [
            link for _tag, link in self._elements("xl/_rels/workbook.xml.rels", "Relationship")
        ]
        paths = {link["Id"]: posixpath.join("/xl", link["Target"])[1:] for link in links}
        parts = {posixpath.basename(link["Type"]): paths[link["Id"]] for link in links}
        self.epoch = WINDOWS_EPOCH
        self.sheets: list[tuple[str, str]] = []
        for tag, values in self._elements("xl/workbook.xml", "workbookPr", "sheet"):
            if tag == "sheet":
                link = {key.rpartition(":")[2]: value for key, value in values.items()}["id"]
                self.sheets.append((values["name"], paths[link]))
            elif values.get("date1904") in ("1", "true"):
                self.epoch = MAC_EPOCH
        if len({path for _name, path in self.sheets}) < len(self.sheets):
            raise ValueError("Worksheets share a part, which would get round the size limit.")
        self.date_styles = self._date_styles(parts["styles"]) if "styles" in parts else {}
        self.strings = self._strings(parts["sharedStrings"]) if "sharedStrings" in parts else []

    def rows(self, path: str) -> Iterator[SheetRow]:
        strings, dates = self.strings, self.date_styles
        ready: list[SheetRow] = []
        cells: list[str] = []
        text = _Text()
        cell: Attributes = {}
        line = last_filled = column = 0

        def start(tag: str, values: Attributes) -> None:
            nonlocal cell, line, column
            if tag == "c":
                cell = values
                letters = values.get("r", "").rstrip("0123456789")
                column = column_number(letters) if letters else column + 1
            elif tag == "row":
                line, column = int(values.get("r", line + 1)), 0
            else:
                text.start(tag)

        def end(tag: str) -> None:
            nonlocal last_filled
            if tag == "c":
                if (value := text.take()) and len(cells) < column <= WIDEST:
                    cells.extend([""] * (column - 1 - len(cells)))
                    kind = cell.get("t", "n")
                    if kind == "s":
                        value = strings[int(value)]
                    elif kind == "b":
                        value = "TRUE" if value == "1" else "FALSE"
                    elif kind == "n" and cell.get("s", "0") in dates:
                        value = self._date(value, dates[cell.get("s", "0")])
                    cells.append(value)
            elif tag == "row":
                if any(cells):
                    ready.append(SheetRow(line, tuple(cells), line > last_filled + 1))
                    last_filled = line
                cells.clear()
            else:
                text.end(tag)

        with refusing_damage():
            for _chunk in self._parse(path, XmlParser(start, end, text.add)):
                yield from ready
                ready.clear()

    def merges(self, path: str) -> Iterator[Merge]:
        """They follow the rows, so are searched for."""
        with refusing_damage(), self.archive.open(path) as part:
            text = b""
            while chunk := part.read(MEGABYTE):
                text = text[-100:] + chunk
                for letter, first, last in _MERGE.findall(text):
                    merge = Merge(int(first), int(last), ord(letter) - ord("A"))
                    if self.wanted.keeps(merge):
                        yield merge

    def _date(self, serial: str, is_duration: bool) -> str:
        try:
            if is_duration and not 0 <= float(serial) < 1:
                return duration_text(timedelta(float(serial)))
            return str(moment_of(float(serial), self.epoch))
        except (ValueError, OverflowError):
            return serial

    def _date_styles(self, path: str) -> dict[str, bool]:
        """The styles that show a number as a date or time, and whether as a duration."""
        formats = dict(BUILT_IN_DATE_FORMATS)
        styles: list[str] = []
        for tag, values in self._elements(path, "numFmt", "cellXfs", "xf"):
            if tag == "numFmt":
                formats[values["numFmtId"]] = values["formatCode"][:255]
            elif tag == "cellXfs":
                styles.clear()  # those so far were named styles, which cells don't refer to
            else:
                styles.append(values.get("numFmtId", "0"))
        dated = {
            number: shows_a_duration(code) for number, code in formats.items() if shows_a_date(code)
        }
        return {str(index): dated[number] for index, number in enumerate(styles) if number in dated}

    def _strings(self, path: str) -> list[str]:
        strings: list[str] = []
        text = _Text()
        memory = 0

        def end(tag: str) -> None:
            nonlocal memory
            if tag == "si":
                strings.append(string := text.take())
                memory += getsizeof(string)
            else:
                text.end(tag)

        for _chunk in self._parse(path, XmlParser(lambda tag, _: text.start(tag), end, text.add)):
            if memory > _STRINGS_MEMORY:
                raise too_much()
        return strings

    def _elements(self, path: str, *tags: str) -> Iterator[tuple[str, Attributes]]:
        met: list[tuple[str, Attributes]] = []
        memory = 0
        for _chunk in self._parse(path, XmlParser(lambda tag, values: met.append((tag, values)))):
            wanted = [element for element in met if element[0] in tags]
            met.clear()
            memory += sum(
                getsizeof(text) for _tag, values in wanted for text in [values, *values.values()]
            )
            if memory > _OUTLINE_MEMORY:
                raise too_much()
            yield from wanted

    def _parse(self, path: str, parser: XmlParser) -> Iterator[None]:
        """Feed the parser, pausing after each chunk."""
        with self.archive.open(path) as part:
            while chunk := part.read(_CHUNK):
                parser.feed(chunk)
                yield
        parser.close()
        yield


class _Text:
    """Gathers a cell's value, passing over formulas and pronunciation guides."""

    def __init__(self) -> None:
        self._value = ""
        self._is_open = self._phonetic = False

    def start(self, tag: str) -> None:
        self._is_open = tag == "v" or (tag == "t" and not self._phonetic)
        if tag == "rPh":
            self._phonetic = True

    def add(self, piece: str) -> None:
        if self._is_open:
            self._value += piece
            if len(self._value) > _LONGEST_CELL:
                raise too_much()

    def end(self, tag: str) -> None:
        self._is_open = False
        if tag == "rPh":
            self._phonetic = False

    def take(self) -> str:
        value, self._value = self._value, ""
        if "_x" in value:
            value = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), value)
        return value.strip()
