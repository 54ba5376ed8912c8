"""Turn the rows of one play into a draft, or into the reason why there is none."""

from collections.abc import Iterable, Sequence
from uuid import UUID

from django.utils.translation import gettext as _

from games.variants import STANDARD
from tracker.exchange.answers import DateOrder, SheetAnswers
from tracker.exchange.readers.sheets import words
from tracker.exchange.readers.sheets.conventions import unguard
from tracker.exchange.readers.sheets.dates import day_of, moment_of, read_day
from tracker.exchange.readers.sheets.grouping import Block, Grouper
from tracker.exchange.readers.sheets.layouts import Layout, SheetPlan
from tracker.exchange.readers.sheets.results import NO_WINNER, ResultReader
from tracker.exchange.readers.sheets.seats import Seated, SeatReader
from tracker.exchange.readers.sheets.tables import SheetRow, Unclear
from tracker.exchange.reading import Found, LeftOut, Origin, Person, Source
from tracker.exchange.roles import ColumnRole as R
from tracker.plays.drafts import PlayDraft

_UNREAD = (R.PLAY, R.DATE, R.TIME, R.YEAR, R.MONTH)
_PLAIN = (*_UNREAD, R.PERSON, R.NOTES, R.LOCATION)
_RATING = (R.RATED, R.FRIENDLY)


class PlayReader:
    def __init__(
        self,
        plan: SheetPlan,
        layout: Layout,
        answers: SheetAnswers,
        source: Source,
        rows: Iterable[SheetRow],
        order: DateOrder = "dmy",
    ) -> None:
        """`rows` are looked at, to see how the sheet uses its marks."""
        self.frame, self.answers, self.order, self.zone = plan.frame, answers, order, source.zone
        self.layout = layout
        self.seats = SeatReader(layout, rows, source.names, answers.me)
        self.results = ResultReader(self.seats, plan.frame.sample, answers.against)
        self._columns = [(r, one.index) for r, one in layout.play.items() if r not in _UNREAD]
        self._unplaced = {column.index for column in plan.frame.columns} - {
            column.index for column in plan.roles
        }
        self._prose = {layout.index(R.NOTES), layout.index(R.LOCATION)}
        self._is_inferred = any(
            plan.roles[one] not in (one.hint.role, *_PLAIN) for one in layout.used
        )

    def blocks(self, rows: Sequence[SheetRow]) -> list[Block]:
        """The rows of each play, of whatever game."""
        if self.layout.row_per_player:
            return list(Grouper(self.seats, self.order).blocks(rows))
        return [Block([row]) for row in rows]

    def is_ours(self, block: Block) -> bool:
        if (at := self.layout.index(R.GAME)) is None:
            return True
        titles = [title for row in block.rows if (title := row.at(at))]
        return not titles or any(map(words.variant_in_title, titles))

    def read(self, block: Block) -> Found | LeftOut:
        """Raises `Unclear`."""
        where = self.frame.table.where(block.rows[0].line)
        if reason := self.why_unplayed(block):
            return LeftOut(where, reason)
        seated, cells = self.table(block)
        if not seated:
            return LeftOut(where, _("It names no players."))
        when = self._shared(block.rows, R.DATE, None)
        day = read_day(when, self.order)
        draft = PlayDraft(
            [one.seat for one in seated],
            moment_of(when, self.order, self.zone)[0],
            self.variant(cells),
            unguard(cells.get(R.LOCATION, "")),
            unguard(cells.get(R.NOTES, "")),
            _uuid(cells.get(R.UUID, "")),
            rated=(rated := self._rated(cells)) is not False,
        )
        people: list[Person | None] = []
        if any(one.retired for one in seated):
            people = [
                None if s.seat.guest else Person(s.seat.name, retired=s.retired) for s in seated
            ]
        rows = [self.frame.headings, *(row.written or row.cells for row in block.rows)]
        origin = Origin(day, rows, self._prose, self._is_inferred, rated is not None)
        return Found(where, draft, people=people, origin=origin)

    def why_unplayed(self, block: Block) -> str:
        """For a row that says itself that there was no result."""
        first = block.rows[0]
        said = [first.at(self.layout.index(role)) for role in (R.WINNER, R.RESULT)]
        if len(block.rows) == 1 and not any(said):
            said += first.cells
        for text in (text for text in said if first.cells.count(text) == 1):  # else it is a name
            if NO_WINNER.match(words.plain(text)) and not self._has_counts(first):
                return _("It had no winner: “%(text)s”.") % {"text": text[:60]}
        return ""

    def table(self, block: Block) -> tuple[list[Seated], dict[R, str]]:
        """The seats, and the cells that are about the play as a whole. Raises `Unclear`."""
        rows = block.rows
        if not block.divisible:
            message = _(
                "The rows from here to line %(last)s could be divided into plays in several ways. "
                "Number the plays in a column called Play, or put an empty row between them."
            )
            raise Unclear(message, last=str(rows[-1].line))
        for row in rows:
            self._check_fits(row)
        cells = {role: self._shared(rows, role, column) for role, column in self._columns}
        return self.results.in_play(rows, cells), cells

    def variant(self, cells: dict[R, str]) -> str:
        title, text = cells.get(R.GAME), cells.get(R.VARIANT, "")
        if title == "":
            raise Unclear(_("The game is not named, and the sheet has a column for that."))
        if text:
            return words.find_variant(text) or text
        named = (words.variant_in_title(title) or title) if title else STANDARD.slug
        return self.answers.variant or named if named == STANDARD.slug else named

    def _rated(self, cells: dict[R, str]) -> bool | None:
        """None if the play's rows do not say."""
        for role in _RATING:
            if not words.is_blank(text := cells.get(role, "")):
                return words.read_flag(text, self.layout.play[role].title) == (role is R.RATED)
        return None

    def _has_counts(self, row: SheetRow) -> bool:
        """Whether someone has enough columns to have won, whatever else the row says."""
        try:
            seats = [one.seat for one in self.seats.in_row(row)]
        except Unclear:
            return False
        counts = (seat.columns_claimed or len(seat.columns or ()) for seat in seats)
        return any(seat.winner for seat in seats) or max(counts, default=0) >= STANDARD.target

    def _check_fits(self, row: SheetRow) -> None:
        """In a text file, a row that is longer than the headings has had a cell cut in two."""
        width = len(self.frame.headings)
        if len(row.cells) <= width or not self.frame.table.delimited or not width:
            return
        beyond = range(width, len(row.cells))
        if stray := next(
            (row.cells[at] for at in beyond if at in self._unplaced and row.cells[at]), ""
        ):
            message = _(
                "“%(text)s” stands under no heading. Give its column one, or put quotation marks "
                "around a cell that holds the separator."
            )
            raise Unclear(message, row.line, text=stray)

    def _shared(self, rows: Sequence[SheetRow], role: R, column: int | None) -> str:
        """What the play's rows say in a column, or of the date, on one of them or on all."""
        if len(rows) == 1:
            return rows[0].when if column is None else rows[0].at(column)
        said = ((row.when if column is None else row.at(column), row.line) for row in rows)
        texts = {text: line for text, line in said if text}
        if len(texts) < 2:
            return next(iter(texts), "")
        if role is R.NOTES:
            return "\n".join(map(unguard, texts))
        first, *others = texts
        for other in others:
            if self._meaning(role, other) != self._meaning(role, first):
                message = _("One play has both “%(one)s” and “%(other)s” under “%(heading)s”.")
                heading = (
                    self.layout.play[role].title if role in self.layout.play else str(role.label)
                )
                raise Unclear(message, texts[other], one=first, other=other, heading=heading)
        return first

    def _meaning(self, role: R, text: str) -> object:
        if role is R.DATE:
            return day_of(text, self.order)
        return (role is R.VARIANT and words.find_variant(text)) or words.plain(text)


def _uuid(text: str) -> UUID | None:
    try:
        return UUID(text) if text else None
    except ValueError:
        message = _("“%(text)s” is not a play's uuid. Leave the cell blank for a new play.")
        raise Unclear(message, text=text) from None
