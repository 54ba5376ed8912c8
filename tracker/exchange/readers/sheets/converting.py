"""The worksheets of an ods, xls or xlsb workbook, by way of the converter's own process."""

import gzip
import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from django.utils.translation import gettext as _

from tracker.exchange.readers.sheets import converter
from tracker.exchange.readers.sheets.kinds import wrong_file
from tracker.exchange.readers.sheets.tables import SheetRow
from tracker.exchange.readers.sheets.worksheets import (
    MOST_CELLS,
    WIDEST,
    Merge,
    MergeFilter,
    Worksheet,
    check_sheet_count,
    damaged,
    too_much,
)
from tracker.exchange.reading import Source, UnreadableFile

_PATIENCE_SECONDS = 120
_PYTHON_FAILED = 1


def read_converted(source: Source, extension: str) -> list[Worksheet]:
    with TemporaryDirectory() as folder:
        path = Path(folder, f"workbook.{extension}")
        source.file.seek(0)
        with path.open("wb") as copy:
            shutil.copyfileobj(source.file, copy)
        _convert(path, source.max_bytes)
        outputs = sorted(Path(folder).glob("*.gz"))
        check_sheet_count(len(outputs))
        wanted = MergeFilter()
        return [_worksheet(output.read_bytes(), wanted) for output in outputs]


def _convert(path: Path, most_characters: int) -> None:
    limits = map(str, (WIDEST, MOST_CELLS, most_characters))
    command = [sys.executable, "-P", converter.__file__, str(path), *limits]
    try:
        ended = subprocess.run(command, capture_output=True, timeout=_PATIENCE_SECONDS)
    except subprocess.TimeoutExpired:
        raise too_much() from None
    if ended.returncode == converter.LOCKED:
        message = _("The workbook is locked with a password. Save a copy without one.")
        raise UnreadableFile(message, "wrong_file")
    if ended.returncode == converter.DAMAGED:
        if path.suffix == ".xls":  # Word and others use the same container
            raise wrong_file(_("a damaged or locked workbook, or another Office document"))
        raise damaged()
    if ended.returncode == _PYTHON_FAILED:
        raise subprocess.SubprocessError(ended.stderr.decode(errors="replace"))
    if ended.returncode:
        raise too_much()


def _worksheet(output: bytes, wanted: MergeFilter) -> Worksheet:
    with gzip.open(BytesIO(output)) as lines:
        name, merges = json.loads(next(lines))
    return Worksheet(name, _rows(output), list(filter(wanted.keeps, map(Merge._make, merges))))


def _rows(output: bytes) -> Iterator[SheetRow]:
    last_filled = 0
    with gzip.open(BytesIO(output), "rt", encoding="utf-8") as lines:
        next(lines)
        for line, cells in map(json.loads, lines):
            yield SheetRow(line, tuple(cells), line > last_filled + 1)
            last_filled = line
