"""How an xlsx names columns and writes dates.

openpyxl has all this, but importing any part of it loads NumPy. The tests hold these to its
answers, since the keys of earlier imports depend on them.
"""

import re
from datetime import datetime, time, timedelta
from functools import lru_cache

WINDOWS_EPOCH, MAC_EPOCH = datetime(1899, 12, 30), datetime(1904, 1, 1)  # noqa: DTZ001
BUILT_IN_DATE_FORMATS = {
    **dict.fromkeys(("14", "15", "16", "17", "22"), "yyyy-mm-dd"),
    **dict.fromkeys(("18", "19", "20", "21", "45", "47"), "h:mm:ss"),
    "46": "[h]:mm:ss",
}
"""The formats that a workbook may use without defining them, each with a code of its kind."""

_PHANTOM_LEAP_DAY = 60
"""Excel counts a 29 February 1900, so earlier serials are a day off."""
_TEXT_OR_CONDITION = re.compile(r'".*?"|\[(?!hh?\]|mm?\]|ss?\])[^\]]*\]')
_DATE_LETTER = re.compile(r"(?<![_\\])[dmhysDMHYS]")
_ELAPSED = re.compile(r"\[(hh?|mm?|ss?)\]", re.IGNORECASE)


@lru_cache(maxsize=1024)
def column_number(letters: str) -> int:
    """A is 1. Raises `ValueError` for anything but A to ZZZ."""
    if not re.fullmatch("[A-Za-z]{1,3}", letters):
        raise ValueError("A column is named by one to three letters.")
    digits = (ord(letter) - ord("A") + 1 for letter in reversed(letters.upper()))
    return sum(digit * 26**place for place, digit in enumerate(digits))


def shows_a_date(code: str) -> bool:
    """Or a time, or a duration."""
    return bool(_DATE_LETTER.search(_TEXT_OR_CONDITION.sub("", _for_positives(code))))


def shows_a_duration(code: str) -> bool:
    return bool(_ELAPSED.search(_for_positives(code)))


def moment_of(serial: float, epoch: datetime) -> datetime | time:
    """To the millisecond. Raises `ValueError` or `OverflowError` if there is no such date."""
    days, fraction = divmod(serial, 1)
    clock = timedelta(milliseconds=round(fraction * 86_400 * 1000))
    if days == 0 and not clock.days:
        return (epoch + clock).time()
    if 0 < serial < _PHANTOM_LEAP_DAY and epoch == WINDOWS_EPOCH:
        days += 1
    return epoch + timedelta(days) + clock


def _for_positives(code: str) -> str:
    return code.partition(";")[0]
