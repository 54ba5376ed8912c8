"""Rows of text: what is left of a sheet once its file format is out of the way."""

import marshal
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import starmap
from typing import NamedTuple

from django.utils.text import Truncator
from django.utils.translation import gettext as _

_CELLS_IN_A_PACK = 5000


class SheetRow(NamedTuple):
    line: int
    cells: Sequence[str]
    """Stripped, and not all blank."""
    after_gap: bool = False
    when: str = ""
    """Its date as written, wherever the sheet gives that."""
    written: Sequence[str] = ()
    """The cells as the sheet has them, if others have been worked out from those."""

    def at(self, index: int | None) -> str:
        return self.cells[index] if index is not None and index < len(self.cells) else ""


class PackedRows:
    """Rows that can be gone through again and again, in a fraction of the file's own size."""

    def __init__(self, rows: Iterable[SheetRow] = ()) -> None:
        self._packs: list[bytes] = []
        self.count = 0
        self.extend(rows)

    def extend(self, rows: Iterable[SheetRow]) -> None:
        batch, size = [], 0
        for row in rows:
            batch.append(tuple(row))
            if (size := size + len(row.cells)) > _CELLS_IN_A_PACK:
                self._pack(batch)
                batch, size = [], 0
        self._pack(batch)

    def _pack(self, batch: Sequence[object]) -> None:
        self._packs.append(zlib.compress(marshal.dumps(list(batch)), 1))
        self.count += len(batch)

    def __iter__(self) -> Iterator[SheetRow]:
        for pack in self._packs:
            yield from starmap(SheetRow, marshal.loads(zlib.decompress(pack)))


@dataclass
class Table:
    rows: Iterator[SheetRow]
    name: str = ""
    """The worksheet's, if there are several."""
    delimited: bool = False
    """Then a row that is longer than the header has had a cell cut in two."""
    turned: bool = False
    """Then its rows are the file's columns."""
    is_cut_short: bool = False
    """Whether its first rows were so hopeless that the rest was not read."""

    @cached_property
    def _wording(self) -> str:
        if self.turned:
            return _("Column %(line)s of “%(sheet)s”") if self.name else _("Column %(line)s")
        return _("Line %(line)s of “%(sheet)s”") if self.name else _("Line %(line)s")

    def where(self, line: int) -> str:
        return self._wording % {
            "line": letter(line - 1) if self.turned else line,
            "sheet": self.name,
        }


class Unclear(ValueError):
    """A play cannot be read. The values are cells, which the message quotes in short."""

    def __init__(self, message: str, line: int | None = None, **values: str) -> None:
        super().__init__(message % {key: shorten(value) for key, value in values.items()})
        self.line, self.wording = line, message


def shorten(text: str) -> str:
    printable = "".join(char if char.isprintable() else " " for char in text[:100])
    return Truncator(printable).chars(60)


def letter(index: int) -> str:
    """A column's name in a spreadsheet: A for 0, and AA for 26."""
    rest, last = divmod(index, 26)
    return (letter(rest - 1) if rest else "") + chr(ord("A") + last)
