"""From a table's rows to those that hold plays, each with its date as written."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from django.utils.translation import gettext as _

from tracker.exchange.readers.sheets import words
from tracker.exchange.readers.sheets.columns import Column, Kind, kind_of
from tracker.exchange.readers.sheets.dates import date_among, is_date, lacks_year, spell, split_time
from tracker.exchange.readers.sheets.layouts import Layout, SheetPlan
from tracker.exchange.readers.sheets.tables import SheetRow, shorten
from tracker.exchange.roles import ColumnRole as R

Asides = list[tuple[int, str]]
"""The lines that are no plays, and why."""

_MOST_WINS_AT_ONCE = 20


def rows_of_plays(
    plan: SheetPlan, layout: Layout, rows: Iterable[SheetRow], asides: Asides
) -> Iterator[SheetRow]:
    sifted = _sifted(layout, rows, asides)
    if tallies := plan.having(R.TALLY):
        sifted = _increases(sifted, tallies, _runs_backwards(plan, tallies), asides)
    wins = tallies or plan.having(R.WINS)
    return _row_per_win(sifted, wins, asides) if wins and not plan.having(R.PLAYER) else sifted


def _sifted(layout: Layout, rows: Iterable[SheetRow], asides: Asides) -> Iterator[SheetRow]:
    used = [column.index for column in layout.used]
    player = layout.slots[0].column if layout.row_per_player else None
    player = player or (layout.winner.column if not layout.slots else None)
    is_by_person = R.DATE in layout.play and any(s.person and s.column for s in layout.slots)
    is_dated = R.DATE in layout.play
    date_of = _DateReader(layout)
    caption = ""
    gap = False
    for row in rows:
        filled = [cell for cell in row.cells if cell]
        when = date_of(row)
        if len(set(filled)) == 1 and _is_dated_caption(filled[0], when):
            caption, gap = filled[0], True
        elif (
            not is_dated
            and len(filled) < min(4, len(used) + 1)
            and (day := _heads_rows(filled, row, used))
        ):
            caption, gap = day, True  # such as "Game 2, 19 March 2026", above its rows
        elif not spell(when) and _is_caption(filled, bool(player and row.at(player.index))):
            reason = _("“%(text)s” is a caption, not a play.") % {"text": shorten(filled[0])}
            asides.append((row.line, reason))
            gap = True
        elif is_by_person and not row.at(layout.index(R.PLAY)).isdigit() and _sums_up(filled, when):
            asides.append((row.line, _("It is a row of totals.")))
        elif any(map(row.at, used)):
            caption = "" if when else caption
            yield SheetRow(row.line, row.cells, row.after_gap or gap, when or caption)
            gap = False


def _heads_rows(filled: list[str], row: SheetRow, used: list[int]) -> str:
    """Its date, unless that stands in a column that is ignored on purpose."""
    return date_among(filled if len(filled) == 1 else map(row.at, used))


def _is_dated_caption(text: str, own_date: str) -> bool:
    return (is_date(text) or lacks_year(text)) and (text == own_date or not text.isdigit())


def _is_caption(filled: list[str], named: bool) -> bool:
    is_alone = len(filled) == 1 and not named and not re.search(r"^\S*[0-9]+$", filled[0])
    return is_alone or bool(re.match(r"#\s*[^\W\d]{2,}\s", filled[0]))


def _sums_up(filled: list[str], date: str) -> bool:
    """A word in whatever language, and then nothing but numbers."""
    label, *rest = filled
    if date not in ("", label) or words.numbers_in(label):
        return False
    is_word = len(label) > 3 and not words.is_flag(label)
    return is_word and len(rest) > 1 and all(kind_of(x) in (Kind.SMALL, Kind.NUMBER) for x in rest)


class _DateReader:
    """Joins a date that is spread over columns for the day, the month and the year."""

    def __init__(self, layout: Layout) -> None:
        self.days, self.months, self.years = map(layout.index, (R.DATE, R.MONTH, R.YEAR))
        heading = layout.play[R.DATE].heading if R.DATE in layout.play else ""
        self.is_utc = bool({"utc", "gmt"} & {*words.plain(heading).split()})

    def __call__(self, row: SheetRow) -> str:
        day = row.at(self.days)
        if self.is_utc and day[-1:].isdigit() and split_time(day)[1]:
            return day if (spelling := spell(day)) and spelling.offset is not None else f"{day} UTC"
        if not day or (self.years is None and self.months is None) or spell(day):
            return day
        if self.months is not None and self.years is not None and day.isdigit():
            return f"{row.at(self.years)}-{row.at(self.months)}-{day}"
        month = row.at(self.months) if day.isdigit() else ""
        return " ".join(filter(None, (day, month, row.at(self.years))))


def _runs_backwards(plan: SheetPlan, tallies: list[Column]) -> bool:
    totals = [sum(_numbers(row, tallies)) for row in plan.frame.sample]
    return sum(a > b for a, b in pairwise(totals)) > len(totals) / 2


def _numbers(row: SheetRow, columns: list[Column]) -> list[int]:
    return [words.whole_number(row.at(column.index)) or 0 for column in columns]


def _increases(
    rows: Iterator[SheetRow], tallies: list[Column], backwards: bool, asides: Asides
) -> Iterator[SheetRow]:
    """Each row with the wins since the one before it in time, in place of the totals."""
    totals: list[int] | None = None
    for row, following in pairwise(chain(rows, [None])):
        assert row
        before = (following and _numbers(following, tallies)) if backwards else totals
        written = [words.whole_number(row.at(column.index)) for column in tallies]
        earlier = before or [0] * len(tallies)
        totals = [old if new is None else new for new, old in zip(written, earlier, strict=True)]
        if any(new < old for new, old in zip(totals, earlier, strict=True)):
            before, earlier = None, [0] * len(tallies)  # a new season
        if not before and sum(totals) > 1:
            asides.append((row.line, _("The totals start here, so its plays are not known.")))
            continue
        cells = list(row.cells)
        for column, number, new, old in zip(tallies, written, totals, earlier, strict=True):
            if number is not None:
                cells[column.index] = str(new - old)
        yield row._replace(cells=cells, written=row.cells)


def _row_per_win(
    rows: Iterator[SheetRow], people: list[Column], asides: Asides
) -> Iterator[SheetRow]:
    for row in rows:
        wins = _numbers(row, people)
        if sum(wins) > _MOST_WINS_AT_ONCE:
            asides.append((row.line, _("It has too many wins for one day.")))
            continue
        if not any(wins):
            asides.append((row.line, _("Nobody gained a win.")))
        for winner, count in zip(people, wins, strict=True):
            cells = list(row.cells)
            for column in people:
                if words.whole_number(row.at(column.index)) is not None:
                    cells[column.index] = "W" if column is winner else "L"
            yield from [row._replace(cells=cells, written=row.written or row.cells)] * count
