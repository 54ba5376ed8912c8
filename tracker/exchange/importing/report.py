"""What the user decides about an import, and what they are told."""

import hashlib
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from tracker.exchange.answers import Question, ShownColumn, ShownTable
from tracker.exchange.models import Import
from tracker.exchange.reading import OpenQuestions
from tracker.plays.checking import CheckedPlay

EditAnswer = Literal["", "correct", "add"]
MAX_REMARKS = 10_000
SAMPLE_PLAYS = 12


@dataclass(frozen=True)
class Choices:
    skip_invalid: bool = False
    same_as: Mapping[str, str] = field(default_factory=dict)
    """A name in the file → the name that is meant."""
    winners: Mapping[int, int] = field(default_factory=dict)
    """A remark's number → the seat that won."""
    skip_twins: bool = False
    guests: Collection[str] = ()
    """Names in the file that stand for an unknown person."""
    edits: Mapping[int, EditAnswer] = field(default_factory=dict)
    """A stored play's id → what to do with the row that seems to be an edit of it."""
    other_edits: EditAnswer = ""
    previewed: str = ""
    """The `seal` of a preview. If the import would differ from that, it is not made."""


class Remark(NamedTuple):
    where: str
    reason: str
    number: int = 0
    candidates: Sequence[str] = ()
    """The players, if picking the winner would bring the play in."""

    def __str__(self) -> str:
        return f"{self.where}: {self.reason}"


def file_order(remark: Remark) -> int:
    """Readers give plays in the order played, which may not be that of their lines."""
    number = re.search("[0-9]{1,9}", remark.where)
    return int(number[0]) if number else 0


class Remarks(list[Remark]):
    """Counts them all, and keeps as many as anyone could read."""

    total = 0

    def note(self, remark: Remark) -> None:
        self.total += 1
        if len(self) < MAX_REMARKS:
            self.append(remark)


class NewPlayer(NamedTuple):
    name: str
    near_match: str | None


class NameUse(NamedTuple):
    """A name in the file, and whom it was taken for."""

    name: str
    player: str
    is_new: bool
    is_guest: bool


class Edit(NamedTuple):
    """A row that stands for a stored play, but says something else now."""

    where: str
    play: int
    was: str
    now: str
    answer: EditAnswer


@dataclass
class ImportReport:
    format: str
    other_games: int = 0
    added: int = 0
    already_present: int = 0
    seasons: int = 0
    live_games: int = 0
    tournaments: int = 0
    sample: list[CheckedPlay] = field(default_factory=list)
    new_players: list[NewPlayer] = field(default_factory=list)
    left_out: Remarks = field(default_factory=Remarks)
    mistakes: Remarks = field(default_factory=Remarks)
    twins: Remarks = field(default_factory=Remarks)
    """Plays that are added although they look like ones that the club has."""
    record: Import | None = None
    """None for a preview, and when there was nothing to add."""
    picked: list[Remark] = field(default_factory=list)
    """Plays that come in because a winner was picked for them."""
    corrected: int = 0
    edits: list[Edit] = field(default_factory=list)
    names: list[NameUse] = field(default_factory=list)
    tables: Sequence[ShownTable] = ()
    questions: Sequence[Question] = ()
    outcomes: dict[str, CheckedPlay | str] = field(default_factory=dict)
    """For each row that the tables show: its play, or in words why it adds none."""
    takes_settings: bool = False
    is_cut_short: bool = False
    """Whether reading stopped at a run of mistakes, so that the counts are of the start alone."""
    _stored: "hashlib.blake2b" = field(default_factory=hashlib.blake2b, compare=False, repr=False)

    @classmethod
    def of_questions(cls, asked: OpenQuestions) -> Self:
        return cls(_("Spreadsheet"), tables=asked.tables, questions=asked.questions)

    @property
    def columns(self) -> list[ShownColumn]:
        return [column for table in self.tables for column in table.columns]

    @property
    def adds_anything(self) -> bool:
        extras = self.seasons or self.live_games or self.tournaments
        return bool(self.added or extras or self.new_players or self.corrected)

    @property
    def seal(self) -> str:
        """Equal for two reports only if they store the same."""
        whole = self._stored.copy()
        extras = (self.seasons, self.live_games, self.tournaments, self.takes_settings)
        whole.update(repr(extras).encode())
        return whole.hexdigest()[:20]

    def will_store(self, play: CheckedPlay, replacing: int = 0) -> None:
        seats = [(player.name, player.is_guest, *finish) for player, finish in play.by_place()]
        self._stored.update(ascii((replacing, *play.facts.values(), seats)).encode())


class PreviewOutdated(ValidationError):
    def __init__(self, report: ImportReport) -> None:
        message = _("Nothing was imported: the result is no longer what was shown. Check it again.")
        super().__init__(message, code="preview_outdated")
        self.report = report


class HasMistakes(ValidationError):
    def __init__(self, report: ImportReport) -> None:
        lines = map(str, [*report.mistakes, *report.questions])
        super().__init__({"file": [ValidationError(line, code="mistake") for line in lines]})
        self.report = report
