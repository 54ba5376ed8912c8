"""The rows of a CSV or TSV file, whatever its separator and line ends."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from io import BytesIO, TextIOWrapper
from itertools import islice
from typing import IO

from django.utils.translation import gettext as _

from tracker.exchange.readers.sheets.charsets import find_encoding
from tracker.exchange.readers.sheets.columns import Kind, kind_of
from tracker.exchange.readers.sheets.framing import SEARCHED_ROWS
from tracker.exchange.readers.sheets.headers import hint_of
from tracker.exchange.readers.sheets.kinds import check_is_text
from tracker.exchange.readers.sheets.names import read_names
from tracker.exchange.readers.sheets.tables import SheetRow, Table
from tracker.exchange.reading import UnreadableFile

_SEPARATORS = ",;\t|: "
_LONGEST_LINE = 100_000
_LONGEST_OPENING_GAP = 100_000
_SPACE_AFTER_QUOTE = re.compile(r'" +')


def read_delimited(file: IO[bytes]) -> Table:
    check_is_text(file)
    encoding = find_encoding(file)
    opening = _opening(file, encoding)
    lines = opening.getvalue().decode().splitlines()
    if sum(bool(_diary_entry(line)) for line in lines) > len(lines) * 0.6:
        return Table(_diary_rows(file, encoding))
    separator = _find_separator(opening)
    return Table(read_rows(file, encoding, separator), delimited=True)


def read_rows(file: IO[bytes], encoding: str, separator: str) -> Iterator[SheetRow]:
    record: list[str] = []
    lines = _lines(file, encoding, record, separator)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line, after_gap = 1, False
    try:
        for raw in reader:
            if not raw and len(record) == 1:
                line, after_gap = line + 1, True
                record.clear()
                continue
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


def _diary_rows(file: IO[bytes], encoding: str) -> Iterator[SheetRow]:
    record: list[str] = []
    for line, text in enumerate(map(str.strip, _lines(file, encoding, record)), 1):
        record.clear()
        if text:
            yield SheetRow(line, _diary_entry(text) or [text])


def _diary_entry(line: str) -> list[str] | None:
    """A date and then a result in words, such as "7 March 2026: Ada 3, Ben 1"."""
    parts = line[:200].split(" ")
    for cut in range(min(4, len(parts) - 1), 0, -1):
        day, rest = (
            " ".join(parts[:cut]).rstrip(":-– "),
            line[len(" ".join(parts[:cut])) :].strip(" :-–"),
        )
        if not re.search(r"[;|\t]|,$|,\S", day) and kind_of(day) is Kind.DATE and day[-1].isalnum():
            seats = read_names(rest) if rest[:1].isalpha() else []
            is_result = len(seats) > 1 and any(one.winner or one.columns_claimed for one in seats)
            if is_result and not re.search(r"\t|,\S", rest):
                return [day, rest]
    return None


def _check_quotes(record: list[str], separator: str) -> None:
    """A stray quotation mark would otherwise swallow the plays below it."""
    lines = record if separator == " " else [_SPACE_AFTER_QUOTE.sub('"', text) for text in record]
    list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))


def _lines(file: IO[bytes], encoding: str, record: list[str], separator: str = "") -> Iterator[str]:
    """Each line is also added to `record`."""
    file.seek(0)
    text = TextIOWrapper(file, encoding, errors="replace", newline="")
    try:
        for number, line in enumerate(iter(partial(text.readline, _LONGEST_LINE), ""), 1):
            if len(line) == _LONGEST_LINE:
                message = _("Line %(line)d is over the limit of 100,000 characters.")
                raise UnreadableFile(message % {"line": number}, "too_large")
            line = line.replace("\0", "")  # padding, from programs with fixed-width fields
            if separator and not record and line.count('"') % 2:
                line = _with_ditto_marks(line, separator)
            record.append(line)
            yield line.lstrip("\ufeff\x1a") if len(record) == 1 else line
    finally:
        if not file.closed:
            text.detach()


def _with_ditto_marks(line: str, separator: str) -> str:
    """Alone in a cell at the start of a row, a quotation mark means "as above".

    Further on it may open a note that begins with the separator.
    """
    *cells, last = line.split(separator)
    if line.count('"') != cells.count('"') or '"' not in cells[:2]:
        return line
    return separator.join([*("〃" if cell == '"' else cell for cell in cells), last])


def _opening(file: IO[bytes], encoding: str) -> BytesIO:
    """The first lines that hold anything, so that trying each separator on them is quick."""
    record: list[str] = []
    kept: list[str] = []
    for text in islice(_lines(file, encoding, record), _LONGEST_OPENING_GAP):
        record.clear()
        if text.strip(f"{_SEPARATORS}\r\n"):
            kept.append(text)
            if len(kept) >= SEARCHED_ROWS or sum(map(len, kept)) > _LONGEST_LINE:
                break
    if not kept:
        raise UnreadableFile(_("The file is empty."), "empty")
    return BytesIO("".join(kept).encode(errors="replace"))


def _find_separator(opening: BytesIO) -> str:
    """The one that gives the most cells with a meaning, in rows of one width.

    A `sep=;` line is then just a title.
    """

    def merit(separator: str) -> float:
        rows: list[SheetRow] = []
        with suppress(UnreadableFile):
            rows.extend(read_rows(opening, "utf-8", separator))
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        if not widths:
            return 0
        alike = widths.most_common(1)[0][1]
        if separator in ": ":  # these also occur within the cells of any file
            return 0.1 if alike == len(rows) else -1
        headings = max(
            sum(bool(hint_of(cell).role) for cell in row.cells[:50]) for row in rows[:15]
        )
        dated = sum(any(kind_of(cell) is Kind.DATE for cell in row.cells[:50]) for row in rows)
        return (
            min(headings, 4)
            + (2 * alike + widths.total() + dated) / len(rows)
            + max(widths) / 1000
            + (separator == "\t")
        )

    return max(_SEPARATORS, key=merit)
