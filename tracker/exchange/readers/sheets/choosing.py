"""Settle on one plan for a table, from the guesses, today's answers and those remembered."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import islice

from tracker.exchange.answers import DateOrder, Remembered, SheetAnswers
from tracker.exchange.readers.sheets import words
from tracker.exchange.readers.sheets.columns import Column
from tracker.exchange.readers.sheets.dating import checksum
from tracker.exchange.readers.sheets.framing import Frame, frames
from tracker.exchange.readers.sheets.guessing import Guess, Guesser
from tracker.exchange.readers.sheets.layouts import Roles
from tracker.exchange.readers.sheets.tables import PackedRows, Table, letter
from tracker.exchange.reading import Source
from tracker.exchange.roles import ColumnRole

OPENING_ROWS = 8
_MOST_REMEMBERED = 200
_SEARCHED_FOR_OPENING = 50_000


@dataclass
class Choice:
    guesser: Guesser
    earlier: Remembered | None = None
    """What is remembered of this very sheet, and not just of one with its headings."""
    date_order: DateOrder | None = None
    """That of an earlier sheet with these headings."""

    @cached_property
    def guess(self) -> Guess:
        return self.guesser.guess()

    @property
    def frame(self) -> Frame:
        return self.guesser.frame

    @cached_property
    def merit(self) -> tuple[int, float]:
        named = columns_named(self.frame, self.guesser.source.answers)
        return len(named), self.guess.trial.share


def choose(table: Table, rows: PackedRows, source: Source) -> Choice:
    """The first that is sound, or else the least bad."""
    tried = []
    for choice in _choices(table, rows, source):
        tried.append(choice)
        trial = choice.guess.trial
        is_wanted = choice.merit[0] >= max(one.merit[0] for one in tried)
        # One or two undated plays can come out valid by chance.
        is_proven = trial.valid > 2 or ColumnRole.DATE in trial.layout.play or choice.earlier
        if trial.is_healthy and is_wanted and is_proven:
            return choice
    if healthy := [choice for choice in tried if choice.guess.trial.is_healthy]:
        return max(healthy, key=lambda choice: (choice.merit[0], choice.guess.trial.valid))
    unsure = [tried[0], *(choice for choice in tried if not choice.frame.table.turned)]
    return max(unsure, key=lambda choice: (choice.merit[0], choice.merit[1] > 0.3))


def _choices(table: Table, rows: PackedRows, source: Source) -> Iterator[Choice]:
    given = source.answers
    candidates = list(frames(table, rows, given.heading_row))
    alike = []
    for memory in source.remembered[:_MOST_REMEMBERED]:
        line = memory.answers.heading_row
        is_chosen = line is None or given.heading_row is not None
        own = candidates if is_chosen else frames(table, rows, line)
        if frame := next((one for one in own if _has_headings(one, memory.headings)), None):
            alike.append((memory, frame))
    if alike:
        same = next((one for one in alike[:10] if _opens_with(one[1], one[0].opening)), None)
        memory, frame = same or alike[0]
        # Another sheet made from the same template may be someone else's, of another year.
        shared = SheetAnswers(memory.answers.columns, memory.answers.heading_row)
        kept = memory.answers if same else shared
        answered = _roles(frame, kept) | _roles(frame, given)
        guesser = Guesser(frame, answered, _merged(given, kept), source)
        yield Choice(guesser, memory if same else None, memory.date_order)
    for frame in candidates:
        yield Choice(Guesser(frame, _roles(frame, given), given, source))


def signature(frame: Frame) -> list[str]:
    """What a later version of the table is known by."""
    if frame.heading_row:
        return [words.plain(heading) for heading in frame.headings if heading]
    return [f"{column.index} {column.kind.name}" for column in frame.columns if column.values]


def _has_headings(frame: Frame, earlier: Sequence[str]) -> bool:
    """It may have gained a column for a new member, or lost one."""
    return bool(earlier) and len({*earlier} & {*signature(frame)}) >= 0.8 * len({*earlier})


def _opens_with(frame: Frame, opening: Sequence[int]) -> bool:
    present = {checksum([row]) for row in islice(frame.body(), _SEARCHED_FOR_OPENING)}
    return sum(own in present for own in opening) > len(opening) / 2


def _merged(given: SheetAnswers, earlier: SheetAnswers) -> SheetAnswers:
    said = {one.name: getattr(given, one.name) for one in fields(given)}
    return replace(earlier, **{name: value for name, value in said.items() if value or value == 0})


def columns_named(frame: Frame, answers: SheetAnswers) -> dict[str, list[Column]]:
    """For each answer that is about this table, the columns that it names."""
    found = {name: _columns_called(frame, name) for name in answers.columns}
    return {name: columns for name, columns in found.items() if columns}


def _roles(frame: Frame, answers: SheetAnswers) -> Roles:
    named = columns_named(frame, answers)
    return {column: answers.columns[name] for name in named for column in named[name]}


def _columns_called(frame: Frame, name: str) -> list[Column]:
    tab, mark, rest = name.rpartition("!")
    by_letter = [one for one in frame.columns if letter(one.index) == rest.strip().upper()]
    if mark and tab in ("", frame.table.name) and by_letter:
        return by_letter
    wanted = rest if mark and tab == frame.table.name else name
    for fold in (str.strip, words.plain):
        if fold(wanted) and (
            found := [c for c in frame.columns if fold(c.heading) == fold(wanted)]
        ):
            return found
    return [] if mark else by_letter


def reference(frame: Frame, column: Column, *, with_tab: bool = True) -> str:
    """The plainest way for an answer to name this column and no other."""
    tab = frame.table.name if with_tab else ""
    names = [column.heading] if column.heading.isprintable() and len(column.heading) < 60 else []
    for name in [*names, letter(column.index)]:
        full = f"{tab}!{name}" if tab else name
        if name and _columns_called(frame, full) == [column]:
            return full
    return f"{tab}!{letter(column.index)}"
