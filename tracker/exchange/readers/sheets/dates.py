"""Dates as people spell them. Whether the day or the month comes first is settled per file."""

import gettext
import re
from collections.abc import Iterable, Mapping
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from django import conf
from django.utils.translation import gettext as _

from tracker.exchange.answers import DateOrder, Question
from tracker.exchange.readers.sheets.tables import Unclear, shorten
from tracker.exchange.readers.sheets.words import plain
from tracker.web.formats import quoted, with_colon

_LANGUAGES = "de fr es nl it pt sv da nb fi pl cs sk hu ro tr ca el ru uk id vi et lt lv bg sl"
_ABBREVIATED = {"sept": 9, "mrz": 3, "janv": 1, "fevr": 2, "juil": 7, "mrt": 3}
_FILLER = re.compile(
    r"(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?|the|of|at|de|[年月日]"
    r"|mo|di|mi|do|fr|sa|so|\w+tag|mittwoch|(lun|mar|mercre|jeu|vendre|same)di|dimanche"
)
_TIME = re.compile(
    r"(?:^|(?<=[\sT,]))([0-9]{1,2})(?=[:h][0-9]|\s?[ap]\.?m)(?:[:h]([0-9]{2}))?"
    r"(?::([0-9]{2})(?:[.,][0-9]+)?)?\s?(?:([ap])\.?m\.?)?"
    r"\s?(?:Z|UTC|GMT|[A-Z]{1,2}[SDE]T|Uhr)?\s?(?:[+-][0-9]{1,2}(?::?[0-9]{2})?)?$",
    re.IGNORECASE,
)
_ENGLISH = "January February March April May June July August September October November December"
_STAMP = re.compile(  # as in a file's name
    r"([0-9]{4}[-_.]?[0-9]{2}[-_.]?[0-9]{2})(?:[_T -]|__)([0-9]{2})[-_.h]?([0-9]{2})"
    r"(?:[-_.m]?([0-9]{2}))?(Z?)"
)
_DOTTED_TIME = re.compile(r"(?<=[0-9]{2}),? (?:kl\.? |klo )?([0-9]{1,2})\.([0-9]{2})(\.[0-9]{2})?$")
_EPOCH = re.compile(r"(1[0-9]{9})(?:[0-9]{3}|\.[0-9]+)?")
_ZONE = re.compile(r"[0-9m]\s?(Z|[A-Z]{3,4})?\s?(?:([+-])([0-9]{1,2}):?([0-9]{2})?)?$")
_OFFSETS = {"Z": 0, "UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "EST": -5, "EDT": -4, "CDT": -5}
_OFFSETS |= {"MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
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
    offset: timedelta | None = None
    """From UTC, if the time states its zone."""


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
    if len(text) > 100 or not re.search("[0-9０-９]", text):
        return None
    text = _with_usual_time(re.sub(r"\s*[(（][^0-9]*[)）]", "", text))
    before, seconds = split_time(text)
    spelling = _spell_day(before)
    if spelling and seconds is not None:
        return spelling._replace(seconds=seconds, offset=_offset(text[len(before) :]))
    return spelling


def is_date(text: str) -> bool:
    return bool((spelling := spell(text)) and (spelling.dmy or spelling.mdy))


def lacks_year(text: str) -> bool:
    """Such as "7 March", "07.03." or "3/7"."""
    has_shape = re.search(r"[^\W\d]{3}|[0-9][./月][0-9]", text)
    return (
        bool(has_shape)
        and not re.search(r"\([0-9]", text)
        and not spell(text)
        and is_date(with_year(text, 2000))
    )


def date_among(cells: Iterable[str]) -> str:
    """The date that a title ends with, as "Game night, 7 March 2026" does."""
    for parts in map(str.split, cells):
        endings = (" ".join(parts[start:]) for start in reversed(range(len(parts[:20]))))
        if found := next((one for one in endings if is_date(one) and not one.isdigit()), ""):
            return found
    return ""


def with_year(text: str, year: int) -> str:
    day, _seconds = split_time(text)
    return f"{year}年{text}" if "月" in text else f"{day} {year} {text[len(day) :]}".strip()


def _with_usual_time(text: str) -> str:
    if stamp := _STAMP.fullmatch(text):
        return f"{stamp[1]} {stamp[2]}:{stamp[3]}:{stamp[4] or '00'}{stamp[5]}"
    if epoch := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(epoch[1]), UTC).isoformat()
    return _DOTTED_TIME.sub(r" \1:\2", text)


def _offset(time_of_day: str) -> timedelta | None:
    zone = _ZONE.search(time_of_day)
    if zone and zone[2]:
        offset = timedelta(hours=int(zone[3]), minutes=int(zone[4] or 0))
        return offset if zone[2] == "+" else -offset
    return timedelta(hours=_OFFSETS[zone[1]]) if zone and zone[1] in _OFFSETS else None


@cache
def _months() -> dict[str, int]:
    """Month names and their first three letters, from Django's own translations."""
    folder, names = Path(conf.__file__).with_name("locale"), dict(_ABBREVIATED)
    for language in ["en", *_LANGUAGES.split()]:
        catalogue = gettext.translation("django", folder, [language], fallback=True)
        for month, english in enumerate(_ENGLISH.split(), 1):
            for name in (catalogue.gettext(english), catalogue.pgettext("alt. month", english)):
                names.setdefault(plain(name), month)
                names.setdefault(plain(name)[:3], month)
    return names


@lru_cache(32768)
def _spell_day(text: str) -> Spelling | None:
    if compact := re.fullmatch(r"((?:19|20)[0-9]{2})([0-9]{2})([0-9]{2})(?:\.0+)?", text):
        text = "-".join(compact.groups())
    words = re.sub(r"(?<=[0-9])(st|nd|rd|th)\b", "", plain(text)).split()
    words = [word for word in words if not _FILLER.fullmatch(word)]
    numbers = [word for word in words if word.isascii() and word.isdigit() and len(word) <= 4]
    months = _named_months(words) if len(numbers) == 2 else []
    is_joined = months or re.search(r"[0-9][-./] ?[0-9]+[-./] ?[0-9]", text)
    has_year = bool(is_joined) and any(len(number) == 4 for number in numbers)
    # Beside a whole year, one word more is taken for a weekday in some language.
    if len(numbers) + len(months) != 3 or len(words) > 3 + has_year:
        return None
    if months:
        day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
        return _certain(_day(year, months[0], day))
    first, second, third = numbers
    if len(first) == 4:
        return _certain(_day(first, second, third))
    ymd = _day(first, second, third) if len(third) <= 2 else None
    return Spelling(_day(third, second, first), _day(third, first, second), ymd=ymd)


def _named_months(words: list[str]) -> list[int]:
    return [_months()[word] for word in words if word.isalpha() and word in _months()][-1:]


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


def settle_order(cells: Mapping[str, str], given: DateOrder | None) -> DateOrder | Question:
    """The order that the dates show. `cells` has each as written, and where it first stands."""
    whole = {text: with_year(text, 2000) if lacks_year(text) else text for text in cells}
    spellings = {text: spelling for text in cells if (spelling := spell(whole[text]))}
    open_to_both = [text for text, s in spellings.items() if s.dmy and s.mdy and s.dmy != s.mdy]
    day_first = [text for text, s in spellings.items() if s.dmy and not s.mdy]
    month_first = [text for text, s in spellings.items() if s.mdy and not s.dmy]

    def cite(texts: list[str]) -> str:
        return f"{with_colon(cells[texts[0]])} {quoted(shorten(texts[0]))}"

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
    options = [("dmy", _("03/04 is 3 April")), ("mdy", _("03/04 is March 4"))]
    asking = _("Which order is meant?")
    return Question("date_order", f"{problem} {asking}", options=options)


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


def moment_of(text: str, order: DateOrder, zone: tzinfo | None) -> tuple[date | None, int | None]:
    """The day, and the seconds into it, at the club. Midnight exactly stands for no time at all."""
    spelling, day = spell(text), day_of(text, order)
    if not (spelling and day and zone and spelling.seconds and spelling.offset is not None):
        return day, spelling.seconds if spelling else None
    if not 1900 < day.year < 9000:
        return day, spelling.seconds
    utc = datetime.combine(day, time(), UTC) + timedelta(seconds=spelling.seconds) - spelling.offset
    local = utc.astimezone(zone)
    return local.date(), (local.hour * 60 + local.minute) * 60 + local.second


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
