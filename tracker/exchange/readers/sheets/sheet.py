"""One table under the plan that was chosen for it: what it shows, what it asks, and its plays."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice

from django.utils.translation import gettext as _

from games.variants import MAX_PLAYERS
from tracker.exchange.answers import DateOrder, Question, Remembered, ShownColumn, ShownTable
from tracker.exchange.readers.sheets import dating, words
from tracker.exchange.readers.sheets.choosing import (
    OPENING_ROWS,
    Choice,
    columns_named,
    reference,
    signature,
)
from tracker.exchange.readers.sheets.conventions import unguard
from tracker.exchange.readers.sheets.dates import day_of, lacks_year, spell
from tracker.exchange.readers.sheets.doubting import doubts_about
from tracker.exchange.readers.sheets.framing import Frame
from tracker.exchange.readers.sheets.grouping import Block
from tracker.exchange.readers.sheets.guessing import Doubt
from tracker.exchange.readers.sheets.names import folded
from tracker.exchange.readers.sheets.ordering import in_order_played
from tracker.exchange.readers.sheets.plays import PlayReader
from tracker.exchange.readers.sheets.results import UnknownWinner
from tracker.exchange.readers.sheets.sifting import Asides, rows_of_plays
from tracker.exchange.readers.sheets.tables import PackedRows, SheetRow, Unclear, letter, shorten
from tracker.exchange.reading import Found, Item, LeftOut, Mistake, check_play_count
from tracker.exchange.roles import ColumnRole as R

SHOWN_ROWS = 8
_CELLS_AT_ONCE = 1_500_000
"""Rows are grouped and ordered this many at a time, which is all of any club's own sheet."""
_MOST_DATES = 20_000


class Sheet:
    def __init__(self, choice: Choice) -> None:
        self.choice, self.frame, self.trial = choice, choice.frame, choice.guess.trial
        self.answers, self.source = choice.guesser.answers, choice.guesser.source
        self.layout = self.trial.layout
        self.order: DateOrder = "dmy"
        self.other_games = 0
        self.unknown_winners: dict[str, list[str]] = {}
        """Each with the players who were at all of their tables. Reading the items fills it."""
        self.seated_twice: Counter[str] = Counter()
        self._asides: Asides = []
        self._joined: tuple[int, dict[str, str]] | None = None

    def take_dates_from(self, others: Sequence[Frame]) -> Frame | None:
        """Returns the table that gave them, if this one has none and one of the others does."""
        found = R.DATE not in self.layout.play and dating.dates_on_another_tab(self.frame, others)
        if found:
            self._joined = found[0].index, found[2]
        return found[1] if found else None

    @cached_property
    def rows(self) -> PackedRows:
        plan, body = self.trial.plan, self.frame.body(self._asides)
        rows = rows_of_plays(plan, self.layout, body, self._asides)
        if self._joined:
            key, dates = self._joined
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

    def column_questions(self) -> list[Question]:
        given = columns_named(self.frame, self.source.answers)
        settled = [column for columns in given.values() for column in columns]
        doubts = doubts_about(self.choice.guess, self.choice.guesser, settled)
        questions = [self._asked(one) if isinstance(one, Doubt) else one for one in doubts]
        if self.layout.me and not self.answers.me:
            winners = self.layout.winner.column.values if self.layout.winner.column else ()
            options = [(name, name) for name in winners if folded(name) not in self.layout.names]
            text = _("The sheet names only the opponents. Whose log is it?")
            questions.append(Question("me", text, options=options))
        opponents = [one for one in self.frame.columns if one.hint.role is R.OPPONENT]
        is_own_log = all(one.hint.role is not R.PLAYER for one in self.frame.columns)
        if is_own_log and any(folded(self.answers.me) in one.names for one in opponents):
            text = _("%(name)s is one of the opponents. Whose log is it?")
            return [Question("me", text % {"name": shorten(self.answers.me)})]
        return questions

    def date_questions(self) -> list[Question]:
        column, texts = self.layout.play.get(R.DATE), list(self.dates)
        if texts and not any(map(spell, texts)) and not self._year and any(map(lacks_year, texts)):
            text = _("The dates have no year. In which year is the first, “%(date)s”?")
            return [Question("year", text % {"date": shorten(next(filter(lacks_year, texts)))})]
        if column and len(texts) > 1 and not any(spell(text) or lacks_year(text) for text in texts):
            reason = _("“%(text)s” is not a date such as 2026-03-07.") % {"text": shorten(texts[0])}
            return [self._asked(Doubt([column], reason, [R.IGNORE]))]
        if not texts and self.rows.count and not (self._given_dates and all(self._given_dates)):
            is_longer = any(self._given_dates)
            text = _("The new plays have no date.") if is_longer else _("The sheet has no dates.")
            return [Question("date", f"{text} {_('Which date should they get?')}")]
        return []

    def shown(self) -> ShownTable:
        frame, plan, used = self.frame, self.trial.plan, self.layout.used
        rows = frame.sample[:SHOWN_ROWS]
        joined = self._joined[0] if self._joined else None
        columns = [
            ShownColumn(
                reference(frame, column),
                letter(column.index),
                column.heading,
                plan.roles[column]
                if column in used
                else R.PLAY
                if column.index == joined
                else R.IGNORE,
                column in self.choice.guesser.answered,
                [row.at(column.index) for row in rows],
            )
            for column in frame.columns
            if column.heading or column.values
        ]
        places = [frame.table.where(row.line) for row in rows]
        return ShownTable(
            frame.table.name, frame.heading_row, self.layout.description, columns, places
        )

    def to_remember(self) -> Remembered:
        frame, answered = self.frame, self.choice.guesser.answered
        columns = {reference(frame, one, with_tab=False): role for one, role in answered.items()}
        return Remembered(
            signature(frame),
            replace(self.answers, columns=columns, date=None, year=None),
            self.order if self._shows_order else self.choice.date_order,
            [dating.checksum([row]) for row in frame.sample[:OPENING_ROWS]],
            [pair for pair in zip(self._undated, self._given_dates, strict=False) if pair[1]],
            self._years_given(),
        )

    @property
    def _shows_order(self) -> bool:
        spellings = filter(None, map(spell, self.dates))
        return bool(self.source.date_order) or any(one.dmy != one.mdy for one in spellings)

    def _years_given(self) -> list[tuple[int, int]]:
        if not any(map(lacks_year, self.dates)):
            return []
        rows = islice(dating.with_years(self.rows, self.order, self._year), _MOST_DATES)
        return [
            (dating.checksum([r]), day.year) for r in rows if (day := day_of(r.when, self.order))
        ]

    def exported_players(self) -> set[str]:
        """The regulars' names in rows that Topout wrote, where each spelling is one player."""
        slot, uuid = self.layout.slots[0] if self.layout.slots else None, self.layout.index(R.UUID)
        if not slot or not slot.column or uuid is None or R.GUEST not in slot.details:
            return set()
        name, guest = slot.column.index, slot.details[R.GUEST].index
        rows = (row for row in self.rows if row.at(uuid) and words.mark(row.at(guest)) in words.NO)
        return {unguard(row.at(name)) for row in rows}

    def items(self) -> Iterator[Item]:
        reader, where = self._reader(), self.frame.table.where
        given = iter(self._given_dates)
        self.other_games, self.seated_twice = 0, Counter()
        for blocks in self._blocks(reader):
            ours = [
                one if one.when else one.on(next(given, ""))
                for one in blocks
                if reader.is_ours(one)
            ]
            self.other_games += len(blocks) - len(ours)
            for block in in_order_played(ours, self.layout, self.order, self.source.zone):
                try:
                    yield self._noting_repeats(reader.read(block))
                except Unclear as error:
                    if isinstance(error, UnknownWinner):
                        self._note_unknown(error)
                    yield Mistake(where(error.line or block.rows[0].line), str(error))
        yield from (LeftOut(where(line), reason) for line, reason in self._asides)

    def _noting_repeats(self, item: Found | LeftOut) -> Found | LeftOut:
        seats = item.draft.players if isinstance(item, Found) else ()
        names = [seat.name for seat in seats if not seat.guest]
        if len(set(names)) < len(names) <= MAX_PLAYERS and len(self.seated_twice) < 50:
            self.seated_twice[max(names, key=names.count)] += 1
        return item

    def _note_unknown(self, winner: UnknownWinner) -> None:
        """Someone who plays on other days is a slip in one row, not another name for a player."""
        is_other_name = self.layout.adds_winner or folded(winner.name) not in self.layout.names
        if is_other_name and len(self.unknown_winners) < 50:
            before = self.unknown_winners.get(winner.name, winner.players)
            self.unknown_winners[winner.name] = [
                one for one in before if one in winner.players
            ] or [*before]

    def _reader(self) -> PlayReader:
        return PlayReader(
            self.trial.plan, self.layout, self.answers, self.source, self.rows, self.order
        )

    def _blocks(self, reader: PlayReader) -> Iterator[list[Block]]:
        for rows in _windows(
            dating.with_years(self.rows, self.order, self._year), self.layout.index(R.PLAY)
        ):
            yield dating.with_carried_dates(reader.blocks(rows))

    @cached_property
    def _year(self) -> int | None:
        given, earlier = self.answers.date, self.choice.earlier
        if not self.answers.year and earlier and earlier.years:
            return dating.first_year(self.rows, self.order, earlier.years)
        return (
            self.answers.year
            or dating.year_in_titles(self.frame)
            or (given.year if given else None)
        )

    @cached_property
    def _undated(self) -> list[int]:
        """The checksums of the plays with no date, if there is one to give them."""
        earlier = self.choice.earlier
        if not self.answers.date and not (earlier and earlier.dated):
            return []
        reader = self._reader()
        blocks = filter(reader.is_ours, chain.from_iterable(self._blocks(reader)))
        return [dating.checksum(block.rows) for block in blocks if not block.when]

    @cached_property
    def _given_dates(self) -> list[str]:
        earlier = self.choice.earlier.dated if self.choice.earlier else ()
        if self.answers.date and len(earlier) < 3:
            earlier = ()  # so few results may well come again on another night
        return dating.dates_for_undated(self._undated, earlier, self.answers.date)

    def _asked(self, doubt: Doubt) -> Question:
        titles = ", ".join(f"“{column.title}”" for column in islice(doubt.columns, 6))
        text = _("What is under %(headings)s?") % {"headings": titles}
        if name := self.frame.table.name:
            text = f"{shorten(name)}: {text}"
        subjects = [reference(self.frame, column) for column in doubt.columns]
        options = [(role.value, str(role.label)) for role in dict.fromkeys(doubt.options)]
        return Question("column", f"{text} {doubt.reason}", subjects, options)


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
