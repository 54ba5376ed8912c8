"""One table under the plan that was chosen for it: what it shows, what it asks, and its plays."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from django.utils.translation import gettext as _

from tracker.exchange.answers import Question, Remembered, ShownColumn, ShownTable
from tracker.exchange.readers.sheets import dating, words
from tracker.exchange.readers.sheets.choosing import (
    OPENING_ROWS,
    Choice,
    columns_named,
    reference,
    signature,
)
from tracker.exchange.readers.sheets.conventions import unguard
from tracker.exchange.readers.sheets.dated_rows import DatedRows
from tracker.exchange.readers.sheets.dates import lacks_year, spell
from tracker.exchange.readers.sheets.doubting import doubts_about
from tracker.exchange.readers.sheets.guessing import Doubt
from tracker.exchange.readers.sheets.names import folded
from tracker.exchange.readers.sheets.results import UnknownWinner
from tracker.exchange.readers.sheets.slips import Slips
from tracker.exchange.readers.sheets.tables import Unclear, letter, shorten
from tracker.exchange.reading import Found, Item, LeftOut, Mistake
from tracker.exchange.roles import ColumnRole as R
from tracker.web.formats import quoted, with_colon

SHOWN_ROWS = 8


class Sheet:
    def __init__(self, choice: Choice) -> None:
        self.choice, self.frame, self.trial = choice, choice.frame, choice.guess.trial
        self.answers, self.source = choice.guesser.answers, choice.guesser.source
        self.layout = self.trial.layout
        self.dated = DatedRows(choice)
        # Reading the items fills these.
        self.slips = Slips(self.layout)
        self.other_games = 0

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
        column, texts = self.layout.play.get(R.DATE), list(self.dated.dates)
        if (
            texts
            and not any(map(spell, texts))
            and not self.dated.year
            and any(map(lacks_year, texts))
        ):
            text = _("The dates have no year. In which year is the first, “%(date)s”?")
            return [Question("year", text % {"date": shorten(next(filter(lacks_year, texts)))})]
        if column and len(texts) > 1 and not any(spell(text) or lacks_year(text) for text in texts):
            reason = _("“%(text)s” is not a date such as 2026-03-07.") % {"text": shorten(texts[0])}
            return [self._asked(Doubt([column], reason, [R.IGNORE]))]
        if (
            not texts
            and self.dated.rows.count
            and not (self.dated.given_dates and all(self.dated.given_dates))
        ):
            is_longer = any(self.dated.given_dates)
            text = _("The new plays have no date.") if is_longer else _("The sheet has no dates.")
            asking = _("Which date should they get?")
            return [Question("date", f"{text} {asking}")]
        return []

    def shown(self) -> ShownTable:
        frame, rows = self.frame, self.frame.sample[:SHOWN_ROWS]
        roles = {column.index: self.trial.plan.roles[column] for column in self.layout.used}
        if self.dated.joined:
            roles.setdefault(self.dated.joined[0], R.PLAY)
        columns = [
            ShownColumn(
                reference(frame, column),
                letter(column.index),
                column.heading,
                roles.get(column.index, R.IGNORE),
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
            self.dated.order if self.dated.shows_order else self.choice.date_order,
            [dating.checksum([row]) for row in frame.sample[:OPENING_ROWS]],
            [
                pair
                for pair in zip(self.dated.undated, self.dated.given_dates, strict=False)
                if pair[1]
            ],
            self.dated.years_given(),
        )

    def exported_players(self) -> set[str]:
        """The regulars' names in rows that Topout wrote, where each spelling is one player."""
        slot, uuid = self.layout.slots[0] if self.layout.slots else None, self.layout.index(R.UUID)
        if not slot or not slot.column or uuid is None or R.GUEST not in slot.details:
            return set()
        name, guest = slot.column.index, slot.details[R.GUEST].index
        rows = (
            row for row in self.dated.rows if row.at(uuid) and words.mark(row.at(guest)) in words.NO
        )
        return {unguard(row.at(name)) for row in rows}

    def items(self) -> Iterator[Item]:
        reader, where = self.dated.reader(), self.frame.table.where
        self.other_games, self.slips = 0, Slips(self.layout)
        for plays, others in self.dated.plays(reader):
            self.other_games += others
            for block in plays:
                item: Item
                try:
                    item = reader.read(block)
                except Unclear as error:
                    item = Mistake(where(error.line or block.rows[0].line), str(error))
                    if isinstance(error, UnknownWinner):
                        self.slips.note(error)
                if isinstance(item, Found):
                    self.slips.look_at(item.draft)
                yield item
        yield from (LeftOut(where(line), reason) for line, reason in self.dated.asides)

    def _asked(self, doubt: Doubt) -> Question:
        titles = ", ".join(quoted(column.title) for column in islice(doubt.columns, 6))
        text = _("What is under %(headings)s?") % {"headings": titles}
        if name := self.frame.table.name:
            text = f"{with_colon(shorten(name))} {text}"
        subjects = [reference(self.frame, column) for column in doubt.columns]
        options = [(role.value, str(role.label)) for role in dict.fromkeys(doubt.options)]
        return Question("column", f"{text} {doubt.reason}", subjects, options)
