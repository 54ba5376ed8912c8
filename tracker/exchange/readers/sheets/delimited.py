"""The rows of a CSV or TSV file, whatever its separator and line ends."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from io import TextIOWrapper
from itertools import islice
from typing import IO

from django.utils.translation import gettext as _

from tracker.exchange.readers.sheets.charsets import find_encoding
from tracker.exchange.readers.sheets.headers import SEARCHED_ROWS, find_header
from tracker.exchange.readers.sheets.kinds import check_is_text
from tracker.exchange.readers.sheets.tables import SheetRow, Table
from tracker.exchange.reading import UnreadableFile

_SEPARATORS = ",;\t|: "
_LONGEST_LINE = 100_000
_SPACE_AFTER_QUOTE = re.compile(r'" +')


def read_delimited(file: IO[bytes]) -> Table:
    check_is_text(file)
    encoding = find_encoding(file)
    return Table(read_rows(file, encoding, _find_separator(file, encoding)), delimited=True)


def read_rows(file: IO[bytes], encoding: str, separator: str) -> Iterator[SheetRow]:
    record: list[str] = []
    lines = _lines(file, encoding, record)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line, after_gap = 1, False
    try:
        for raw in reader:
            if len(record) > 1 or (raw and raw[-1].endswith(("\n", "\r"))):
                _check_quotes(record, separator)
            cells = tuple(map(str.strip, raw))
            if filled := any(cells):
                yield SheetRow(line, cells, after_gap)
            line, after_gap = line + len(record), not filled
            record.clear()
    except csv.Error:
        message = _("Line %(line)d opens a quotation mark that is not closed. Close or remove it.")
        raise UnreadableFile(message % {"line": line}, "damaged") from None


def _check_quotes(record: list[str], separator: str) -> None:
    """A stray quotation mark would otherwise swallow the plays below it."""
    lines = record if separator == " " else [_SPACE_AFTER_QUOTE.sub('"', text) for text in record]
    list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))


def _lines(file: IO[bytes], encoding: str, record: list[str]) -> Iterator[str]:
    """Each line is also added to `record`."""
    file.seek(0)
    text = TextIOWrapper(file, encoding, errors="replace", newline="")
    try:
        for number, line in enumerate(iter(partial(text.readline, _LONGEST_LINE), ""), 1):
            if len(line) == _LONGEST_LINE:
                message = _("Line %(line)d is over the limit of 100,000 characters.")
                raise UnreadableFile(message % {"line": number}, "too_large")
            line = line.replace("\0", "")  # padding, from programs with fixed-width fields
            record.append(line)
            yield line.lstrip("\ufeff\x1a") if len(record) == 1 else line
    finally:
        if not file.closed:
            text.detach()


def _find_separator(file: IO[bytes], encoding: str) -> str:
    """The one that shows the best header. A `sep=;` line is then just a title."""

    def merit(separator: str) -> tuple[int, int]:
        top: list[SheetRow] = []
        with suppress(UnreadableFile):
            top.extend(islice(read_rows(file, encoding, separator), SEARCHED_ROWS))
        header = find_header(top)
        if separator in ": ":  # these also occur within the cells of any file
            regular = header and all(len(row.cells) == header.width for row in top)
            return (1 if regular else -1, 0)
        return (1 + header.understood if header else 0, sum(len(row.cells) for row in top))

    return max(_SEPARATORS, key=merit)
