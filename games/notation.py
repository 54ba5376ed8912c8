"""Columns as people write them."""

import re
from collections.abc import Iterable

_NUMBER = r"[0-9]{1,4}"
_LIST = re.compile(rf"[\[(]?\s*{_NUMBER}(?:(?:[\s,;/|+&.\-–]|and)+{_NUMBER})*[\s,;]*[\])]?", re.I)


class UnreadableColumns(ValueError):
    pass


def read_columns(text: str) -> list[int]:
    """Read "6 7 8", "6, 7 and 8" and the like. Raises `UnreadableColumns` for anything else."""
    if not _LIST.fullmatch(text.strip()):
        raise UnreadableColumns(text)
    return [int(number) for number in re.findall(_NUMBER, text)]


def write_columns(columns: Iterable[int] | None) -> str:
    """The columns as "6 7 8", or an empty string for none."""
    return " ".join(map(str, columns or ()))
