"""Dates that a sheet leaves out: of a night's later plays, the year, or all of them."""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from tracker.exchange.answers import DateOrder
from tracker.exchange.readers.sheets import words
from tracker.exchange.readers.sheets.columns import Column, Kind
from tracker.exchange.readers.sheets.dates import date_among, day_of, lacks_year, with_year
from tracker.exchange.readers.sheets.framing import Frame
from tracker.exchange.readers.sheets.grouping import Block
from tracker.exchange.readers.sheets.tables import SheetRow
from tracker.exchange.roles import ColumnRole

_ANY_LEAP_YEAR = 2000
_YEAR = re.compile(r"(?<![0-9])(19[89][0-9]|20[0-9]{2})(?![0-9])")
_NOT_THE_DAY_PLAYED = re.compile(r"updat|as of|stand|export|print|since|seit|depuis|desde|from")


def checksum(rows: Iterable[SheetRow]) -> int:
    cells = (cell for row in rows for cell in row.cells if cell)
    return zlib.crc32("\t".join(cells).encode(errors="replace"))


def year_in_titles(frame: Frame) -> int | None:
    """Of a season such as 2025/26, the first."""
    texts = [
        cell
        for row in frame.titles
        for cell in row.cells
        if not _NOT_THE_DAY_PLAYED.search(cell.lower())
    ]
    years = {
        int(year)
        for text in [frame.table.name, *texts, *frame.headings]
        for year in _YEAR.findall(text)
    }
    return min(years) if years and max(years) - min(years) <= 1 else None


def date_in_titles(frame: Frame) -> str:
    """For a table of one night's plays, with the date above it or on its tab."""
    for row in [SheetRow(0, [frame.table.name]), *frame.titles]:
        found = date_among(row.cells)
        if found and not _NOT_THE_DAY_PLAYED.search(" ".join(row.cells).lower()):
            return found
    return ""


def dates_on_another_tab(
    frame: Frame, others: Sequence[Frame]
) -> tuple[Column, Frame, dict[str, str]] | None:
    """A column whose every value stands once in another table, beside a date."""
    for other in others:
        dates = next((one for one in other.columns if one.kind is Kind.DATE), None)
        pairs = (
            (own, key)
            for own in frame.columns
            for key in other.columns
            if dates and own.values and key is not dates and _are_one_key(own, key)
        )
        for own, key in pairs:
            assert dates
            found = {words.mark(row.at(key.index)): row.at(dates.index) for row in other.body()}
            if max(key.values.values()) == 1 and own.share(lambda t: words.mark(t) in found) > 0.9:  # noqa: B023
                return own, other, found
    return None


def _are_one_key(own: Column, key: Column) -> bool:
    is_numbering = {own.hint.role, key.hint.role} <= {ColumnRole.PLAY, ColumnRole.GAME}
    is_alike = words.plain(own.heading) == words.plain(key.heading) or is_numbering
    return bool(key.values) and (is_alike or not own.holds_numbers)


def with_years(rows: Iterable[SheetRow], order: DateOrder, year: int | None) -> Iterator[SheetRow]:
    """`year` is that of the first date. Each later one is taken to be near the one before."""
    latest: date | None = None
    for row in rows:
        if row.when and lacks_year(row.when) and (latest or year):
            years = [latest.year + step for step in (0, 1, -1)] if latest else [year or 0]
            days = {
                day: text for y in years if (day := day_of(text := with_year(row.when, y), order))
            }
            if days:
                row = row._replace(when=days[min(days, key=lambda d: _distance(d, latest))])
        latest = (row.when and day_of(row.when, order)) or latest
        yield row


def _distance(day: date, before: date | None) -> int:
    return abs((day - (before or day)).days)


def with_carried_dates(blocks: list[Block]) -> list[Block]:
    """Where a sheet gives each night's date once and for all, the plays below it share it.

    A sheet that ever repeats a date, or lacks only one, has simply lost those.
    """
    written = [block.when for block in blocks if block.when]
    if len(set(written)) < len(written) or len(blocks) - len(written) < 2:
        return blocks
    carried, day = [], ""
    for block in blocks:
        day = block.when or day
        carried.append(block.on(day))
    return carried


def dates_for_undated(
    sums: Sequence[int], earlier: Sequence[tuple[int, str]], given: date | None
) -> list[str]:
    """Plays keep the dates that an earlier import gave them, if this sheet continues that one.

    Equal rows prove little, since the same results come again on other nights. So all the earlier
    rows must stand here in their order, at the top or the bottom, but for the odd edit.
    """
    extra, old = len(sums) - len(earlier), [own for own, _day in earlier]
    new, kept = [str(given or "")] * extra, [day for _own, day in earlier]
    if not extra and sorted(sums) == sorted(old):
        days = iter(day for _own, day in sorted(earlier))
        by_sum = {at: next(days) for at in sorted(range(len(sums)), key=sums.__getitem__)}
        return kept if list(sums) == old else [by_sum[at] for at in range(len(sums))]
    for start, dates in ((0, kept + new), (extra, new + kept)) if extra >= 0 else ():
        differences = sum(a != b for a, b in zip(sums[start:], old, strict=False))
        if differences <= len(set(old)) // 3:
            return dates
    return [str(given or "")] * len(sums)


def first_year(
    rows: Iterable[SheetRow], order: DateOrder, earlier: Sequence[tuple[int, int]]
) -> int | None:
    """The year of the first date that lets a row keep the year that an earlier import gave it."""
    years = dict(earlier)
    for row in with_years(rows, order, _ANY_LEAP_YEAR) if years else ():
        if (year := years.get(checksum([row]))) and (day := day_of(row.when, order)):
            return _ANY_LEAP_YEAR + year - day.year
    return None
