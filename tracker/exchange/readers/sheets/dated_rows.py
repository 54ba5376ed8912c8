"""A table's rows of plays, each with a whole date: its own, another table's, or one given."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice

from games.variants import MAX_PLAYERS
from tracker.exchange.answers import DateOrder
from tracker.exchange.readers.sheets import dating, words
from tracker.exchange.readers.sheets.choosing import (
    Choice,
)
from tracker.exchange.readers.sheets.dates import day_of, lacks_year, spell
from tracker.exchange.readers.sheets.framing import Frame
from tracker.exchange.readers.sheets.grouping import Block
from tracker.exchange.readers.sheets.ordering import in_order_played
from tracker.exchange.readers.sheets.plays import PlayReader
from tracker.exchange.readers.sheets.sifting import Asides, rows_of_plays
from tracker.exchange.readers.sheets.tables import PackedRows, SheetRow
from tracker.exchange.reading import check_play_count
from tracker.exchange.roles import ColumnRole as R

_CELLS_AT_ONCE = 1_500_000
"""Rows are grouped and ordered this many at a time, which is all of any club's own sheet."""
_MOST_DATES = 20_000


class DatedRows:
    def __init__(self, choice: Choice) -> None:
        self.choice, self.frame, self.trial = choice, choice.frame, choice.guess.trial
        self.answers, self.source = choice.guesser.answers, choice.guesser.source
        self.layout = self.trial.layout
        self.order: DateOrder = "dmy"
        self.asides: Asides = []
        self.joined: tuple[int, dict[str, str]] | None = None
        """The column that another table gives the dates for, and those dates."""

    def plays(self, reader: PlayReader) -> Iterator[tuple[list[Block], int]]:
        """A stretch at a time: its plays in the order played, and how many were of other games."""
        given = iter(self.given_dates)
        for blocks in self._blocks(reader):
            ours = filter(reader.is_ours, blocks)
            dated = [one if one.when else one.on(next(given, "")) for one in ours]
            played = in_order_played(dated, self.layout, self.order, self.source.zone)
            yield played, len(blocks) - len(played)

    def take_dates_from(self, others: Sequence[Frame]) -> Frame | None:
        """Returns the table that gave them, if this one has none and one of the others does."""
        found = R.DATE not in self.layout.play and dating.dates_on_another_tab(self.frame, others)
        if found:
            self.joined = found[0].index, found[2]
        return found[1] if found else None

    @cached_property
    def rows(self) -> PackedRows:
        plan, body = self.trial.plan, self.frame.body(self.asides)
        rows = rows_of_plays(plan, self.layout, body, self.asides)
        if self.joined:
            key, dates = self.joined
            rows = (row._replace(when=dates.get(words.mark(row.at(key)), "")) for row in rows)
        elif R.DATE not in self.layout.play and (day := dating.date_in_titles(self.frame)):
            rows = (row._replace(when=row.when or day) for row in rows)
        packed = PackedRows(rows)
        check_play_count(packed.count // (MAX_PLAYERS if self.layout.row_per_player else 1))
        return packed

    @cached_property
    def dates(self) -> dict[str, str]:
        """Each date as it is written, but for its time, and where it first stands."""
        first: dict[str, SheetRow] = {}
        for row in self.rows:
            if row.when and len(first) < _MOST_DATES:
                first.setdefault(
                    row.when.partition(":")[0][:-2] if ":" in row.when else row.when, row
                )
        return {row.when: self.frame.table.where(row.line) for row in first.values()}

    @property
    def shows_order(self) -> bool:
        spellings = filter(None, map(spell, self.dates))
        return bool(self.source.date_order) or any(one.dmy != one.mdy for one in spellings)

    def years_given(self) -> list[tuple[int, int]]:
        if not any(map(lacks_year, self.dates)):
            return []
        rows = islice(dating.with_years(self.rows, self.order, self.year), _MOST_DATES)
        return [
            (dating.checksum([r]), day.year) for r in rows if (day := day_of(r.when, self.order))
        ]

    def _blocks(self, reader: PlayReader) -> Iterator[list[Block]]:
        for rows in _windows(
            dating.with_years(self.rows, self.order, self.year), self.layout.index(R.PLAY)
        ):
            yield dating.with_carried_dates(reader.blocks(rows))

    @cached_property
    def year(self) -> int | None:
        given, earlier = self.answers.date, self.choice.earlier
        if not self.answers.year and earlier and earlier.years:
            return dating.first_year(self.rows, self.order, earlier.years)
        return (
            self.answers.year
            or dating.year_in_titles(self.frame)
            or (given.year if given else None)
        )

    @cached_property
    def undated(self) -> list[int]:
        """The checksums of the plays with no date, if there is one to give them."""
        earlier = self.choice.earlier
        if not self.answers.date and not (earlier and earlier.dated):
            return []
        reader = self.reader()
        blocks = filter(reader.is_ours, chain.from_iterable(self._blocks(reader)))
        return [dating.checksum(block.rows) for block in blocks if not block.when]

    @cached_property
    def given_dates(self) -> list[str]:
        earlier = self.choice.earlier.dated if self.choice.earlier else ()
        if self.answers.date and len(earlier) < 3:
            earlier = ()  # so few results may well come again on another night
        return dating.dates_for_undated(self.undated, earlier, self.answers.date)

    def reader(self) -> PlayReader:
        return PlayReader(
            self.trial.plan, self.layout, self.answers, self.source, self.rows, self.order
        )


def _windows(rows: Iterable[SheetRow], label: int | None) -> Iterator[list[SheetRow]]:
    """Cut between two days if there is a chance to, and else between two plays."""
    window: list[SheetRow] = []
    size = 0
    for row in rows:
        if size > _CELLS_AT_ONCE:
            is_new_day = row.when and row.when != window[-1].when
            is_new_play = label is None or row.at(label) not in ("", window[-1].at(label))
            if (
                is_new_day
                or (is_new_play and size > _CELLS_AT_ONCE * 1.2)
                or size > _CELLS_AT_ONCE * 1.3
            ):
                yield window
                window, size = [], 0
        window.append(row)
        size += len(row.cells) + 4
    yield window
