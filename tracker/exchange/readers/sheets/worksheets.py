"""What the readers of the workbook formats give back, and the limits that they share."""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from lzma import LZMAError
from typing import NamedTuple
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile

from django.utils.translation import gettext as _

from tracker.exchange.readers.sheets.tables import SheetRow
from tracker.exchange.reading import UnreadableFile

WIDEST = 1000
"""Cells further to the right are passed over."""
MOST_CELLS = 20_000_000
_MOST_SHEETS = 2000
_MOST_MERGES = 500_000
_MERGED_COLUMNS = 26
_DAMAGE = (
    *(BadZipFile, zlib.error, LZMAError, ExpatError, EOFError, OSError),
    *(LookupError, ValueError, OverflowError, RuntimeError),
)


class Merge(NamedTuple):
    first: int
    last: int
    column: int
    """Counted from 0, unlike the lines."""


class Worksheet(NamedTuple):
    name: str
    rows: Iterator[SheetRow]
    merges: Iterable[Merge] = ()


class MergeFilter:
    """Picks the merges that run downwards in columns A to Z, and counts them over a workbook."""

    def __init__(self) -> None:
        self._count = 0

    def keeps(self, merge: Merge) -> bool:
        if merge.last <= merge.first or merge.column >= _MERGED_COLUMNS:
            return False
        self._count += 1
        if self._count > _MOST_MERGES:
            raise too_much()
        return True


def check_sheet_count(count: int) -> None:
    if count > _MOST_SHEETS:
        raise too_much()


def too_much() -> UnreadableFile:
    message = _(
        "The workbook holds too much to read once unpacked. Look for a stray cell far from the "
        "results, or save their worksheet as CSV."
    )
    return UnreadableFile(message, "too_large")


def damaged() -> UnreadableFile:
    message = _("This workbook or zip file is damaged or cut short. Save or download it again.")
    return UnreadableFile(message, "damaged")


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise damaged() from None
