"""Dates as people spell them. Whether the day or the month comes first is settled per file."""

import re
from collections.abc import Mapping
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from django.utils.translation import gettext as _

from tracker.exchange.readers.sheets.tables import Unclear, shorten
from tracker.exchange.readers.sheets.words import phrases, plain
from tracker.exchange.reading import DateOrder, UnreadableFile

_MONTH_NAMES = """
    january jan januar janvier janv enero januari, february feb februar fevrier fevr febrero,
    march mar marz mrz mars marzo maart, april apr avril avr abril, may mai mayo mei,
    june jun juni juin junio, july jul juli juillet juil julio, august aug aout agosto,
    september sep sept septembre septiembre, october oct oktober okt octobre octubre,
    november nov novembre noviembre, december dec dezember dez decembre diciembre
"""
_MONTHS = {
    name: month for month, names in enumerate(phrases(_MONTH_NAMES), 1) for name in names.split()
}
_FILLER = re.compile(
    r"(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?|the|of|at|de|[年月日]"
    r"|mo|di|mi|do|fr|sa|so|\w+tag|mittwoch|(lun|mar|mercre|jeu|vendre|same)di|dimanche"
)
_TIME = re.compile(
    r"(?:^|(?<=[\sT,]))([0-9]{1,2})(?=[:h][0-9]|\s?[ap]\.?m)(?:[:h]([0-9]{2}))?"
    r"(?::([0-9]{2})(?:[.,][0-9]+)?)?\s?(?:([ap])\.?m\.?)?"
    r"\s?(?:Z|UTC|GMT|[A-Z]{1,2}[SDE]T|Uhr)?\s?(?:[+-][0-9]{2}(?::?[0-9]{2})?)?$",
    re.IGNORECASE,
)
_SERIAL = re.compile(r"([2-6][0-9]{4})(?:[.,]([0-9]+))?")
_SERIAL_EPOCH = date(1899, 12, 30)
_DAY_SECONDS = 24 * 60 * 60


class Spelling(NamedTuple):
    """The days that a cell may mean. Both are None if it is shaped like a date but is none."""

    dmy: date | None
    mdy: date | None
    seconds: int | None = None
    ymd: date | None = None
    """For three short numbers, which might also begin with the year."""


def split_time(text: str) -> tuple[str, int | None]:
    """The text before a time of day, and that time in seconds."""
    found = _TIME.search(text[:100])
    if not found:
        return text, None
    hour, minute, second = (int(part or 0) for part in found.groups()[:3])
    if found[4]:
        hour = hour % 12 + (12 if found[4].lower() == "p" else 0)
    return text[: found.start()].removesuffix("T"), (hour * 60 + minute) * 60 + second


@lru_cache(32768)
def spell(text: str) -> Spelling | None:
    if serial := _SERIAL.fullmatch(text):
        day = _SERIAL_EPOCH + timedelta(int(serial[1]))
        fraction = float(f"0.{serial[2] or 0}")
        return Spelling(day, day, round(fraction * _DAY_SECONDS) if fraction else None)
    text, seconds = split_time(text)
    spelling = _spell_day(text)
    return spelling and spelling._replace(seconds=seconds)


@lru_cache(32768)
def _spell_day(text: str) -> Spelling | None:
    if compact := re.fullmatch(r"((?:19|20)[0-9]{2})([0-9]{2})([0-9]{2})(?:\.0+)?", text):
        text = "-".join(compact.groups())
    words = re.sub(r"(?<=[0-9])(st|nd|rd|th)\b", "", plain(text)).split()
    words = [word for word in words if not _FILLER.fullmatch(word)]
    numbers = [word for word in words if word.isascii() and word.isdigit() and len(word) <= 4]
    months = [_MONTHS[word] for word in words if word in _MONTHS]
    if len(words) != 3 or len(numbers) + len(months) != 3 or len(months) > 1:
        return None
    if months:
        day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
        return _certain(_day(year, months[0], day))
    first, second, third = numbers
    if len(first) == 4:
        return _certain(_day(first, second, third))
    ymd = _day(first, second, third) if len(third) <= 2 else None
    return Spelling(_day(third, second, first), _day(third, first, second), ymd=ymd)


def _certain(day: date | None) -> Spelling:
    return Spelling(day, day)


def _day(year: str, month: str | int, day: str) -> date | None:
    if len(year) not in (2, 4):
        return None
    century = 0 if len(year) == 4 else 1900 if year >= "80" else 2000
    try:
        return date(century + int(year), int(month), int(day))
    except ValueError:
        return None


def settle_order(cells: Mapping[str, str], given: DateOrder | None) -> DateOrder:
    """`cells` has each date as it is written, and where it first stands."""
    spellings = {text: spelling for text in cells if (spelling := spell(text))}
    open_to_both = [text for text, s in spellings.items() if s.dmy and s.mdy and s.dmy != s.mdy]
    day_first = [text for text, s in spellings.items() if s.dmy and not s.mdy]
    month_first = [text for text, s in spellings.items() if s.mdy and not s.dmy]

    def cite(texts: list[str]) -> str:
        return f"{cells[texts[0]]}: “{shorten(texts[0])}”"

    if given:
        return given
    if _year_may_lead([spellings[text] for text in open_to_both + day_first + month_first]):
        problem = _("%(date)s may begin with the year. If so, write the years in full.") % {
            "date": cite(day_first or open_to_both or month_first)
        }
    elif day_first and month_first:
        problem = _("%(one)s has the day first, but %(other)s has the month first.") % {
            "one": cite(day_first),
            "other": cite(month_first),
        }
    elif open_to_both and not day_first and not month_first:
        problem = _("%(date)s could have the day or the month first, and no date shows which.") % {
            "date": cite(open_to_both)
        }
    else:
        return "mdy" if month_first else "dmy"
    fix = _("Say which order is meant: --date-order dmy for day first, or mdy for month first.")
    raise UnreadableFile(f"{problem} {fix}", "date_order")


def _year_may_lead(spellings: list[Spelling]) -> bool:
    """As in 26-03-07 and 26-03-21, which would otherwise be fourteen years apart."""
    leading = {s.ymd.year for s in spellings if s.ymd}
    trailing = {day.year for s in spellings if (day := s.dmy or s.mdy)}
    if not spellings or not all(s.ymd for s in spellings):
        return False
    return max(leading) - min(leading) + 1 < max(trailing) - min(trailing)


def day_of(text: str, order: DateOrder) -> date | None:
    spelling = spell(text)
    return spelling and (spelling.dmy if order == "dmy" else spelling.mdy)


def read_day(text: str, order: DateOrder) -> date:
    if day := day_of(text, order):
        return day
    if not text:
        raise Unclear(_("The date is missing. Every play needs its own."))
    if not (spelling := spell(text)):
        message = _("“%(text)s” is not a date with a day, month and year, such as 2026-03-07.")
    elif spelling.dmy or spelling.mdy:
        message = _("“%(text)s” has its day and month the other way round from the order given.")
    else:
        message = _("There is no such date as “%(text)s”.")
    raise Unclear(message, text=text)
