"""A program that turns a workbook into rows of text, with calamine.

calamine lays a worksheet out as a full grid and aborts when memory runs out, so a tiny file can
end the process that reads it. This one stands alone, without Django, to start quickly.

Each worksheet becomes a numbered file beside the workbook: gzipped lines of JSON, the first with
its name and merges, and then one for each row that holds anything.
"""

import gzip
import json
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any

DAMAGED, LOCKED, TOO_MUCH = 10, 11, 12
_MEMORY = 320 * 1024 * 1024
# calamine leaves an ods duration as text unless it is spelled as a time of day.
_ISO_DURATION = re.compile(
    r"P(?:(\d{1,6})D)?T(?=\d)(?:(\d{1,6})H)?(?:(\d{1,6})M)?(?:(\d{1,6})(?:\.\d+)?S)?"
)


def duration_text(duration: timedelta) -> str:
    """As a time of day is written, but with hours past 23: someone may have typed a score."""
    minutes, seconds = divmod(round(abs(duration.total_seconds())), 60)
    sign = "-" if duration < timedelta() else ""
    return f"{sign}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"


def _text(value: object) -> str:
    """What the same cell gives in an xlsx file."""
    match value:
        case str():
            if parts := _ISO_DURATION.fullmatch(value):
                days, hours, minutes, seconds = map(int, parts.groups("0"))
                return duration_text(timedelta(days, seconds, hours=hours, minutes=minutes))
            return value.strip()
        case bool():
            return "TRUE" if value else "FALSE"
        case float():
            return str(value).removesuffix(".0")
        case timedelta():
            return duration_text(value)
        case date() if not isinstance(value, datetime):
            return str(datetime.combine(value, time()))
    return str(value)


def _records(sheet: Any, widest: int) -> Iterator[object]:
    merges = sheet.merged_cell_ranges or []
    yield sheet.name, [(top + 1, bottom + 1, left) for (top, left), (bottom, _right) in merges]
    if sheet.start is None:
        return
    # The rows begin at the sheet's top, but at the first column that holds anything.
    margin = [""] * min(sheet.start[1], widest)
    for line, values in enumerate(sheet.iter_rows(), start=1):
        if values.count("") < len(values):
            cells = margin + [_text(value) for value in values[: widest - len(margin)]]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield line, cells


def _convert(path: Path, widest: int, cells_left: int, characters_left: int) -> int:
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum

    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    _limit_memory()
    try:
        book = CalamineWorkbook.from_path(path)
        for index, about in enumerate(book.sheets_metadata):
            if about.typ != SheetTypeEnum.WorkSheet:
                continue
            sheet = book.get_sheet_by_index(index)
            if (cells_left := cells_left - sheet.height * sheet.width) < 0:
                return TOO_MUCH
            with gzip.open(path.with_name(f"{index:09}.gz"), "wt", 1, "utf-8") as output:
                for record in _records(sheet, widest):
                    characters_left -= output.write(encode(record) + "\n")
                    if characters_left < 0:
                        return TOO_MUCH
            del sheet
    except PasswordError:
        return LOCKED
    except MemoryError:
        return TOO_MUCH
    except BaseException:  # a panic in Rust is no Exception
        return DAMAGED
    return 0


def _limit_memory() -> None:
    if sys.platform != "win32":
        import resource

        for limit, most in [(resource.RLIMIT_CORE, 0), (resource.RLIMIT_DATA, _MEMORY)]:
            with suppress(ValueError, OSError):  # it is lower already, or cannot be set here
                resource.setrlimit(limit, (most, most))


if __name__ == "__main__":
    sys.exit(_convert(Path(sys.argv[1]), *map(int, sys.argv[2:])))
