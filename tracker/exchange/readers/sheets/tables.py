"""Rows of text: what is left of a sheet once its file format is out of the way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.utils.text import Truncator
from django.utils.translation import gettext as _


class SheetRow(NamedTuple):
    line: int
    cells: Sequence[str]
    """Stripped, and not all blank."""
    after_gap: bool = False

    def at(self, index: int | None) -> str:
        return self.cells[index] if index is not None and index < len(self.cells) else ""


@dataclass
class Table:
    rows: Iterator[SheetRow]
    name: str = ""
    """The worksheet's, if there are several."""
    delimited: bool = False
    """Then a row that is longer than the header has had a cell cut in two."""

    @cached_property
    def _wording(self) -> str:
        return _("Line %(line)d of “%(sheet)s”") if self.name else _("Line %(line)d")

    def where(self, line: int) -> str:
        return self._wording % {"line": line, "sheet": self.name}


class Unclear(ValueError):
    """A play cannot be read. The values are cells, which the message quotes in short."""

    def __init__(self, message: str, line: int | None = None, **values: str) -> None:
        super().__init__(message % {key: shorten(value) for key, value in values.items()})
        self.line = line


def shorten(text: str) -> str:
    printable = "".join(char if char.isprintable() else " " for char in text[:100])
    return Truncator(printable).chars(60)
