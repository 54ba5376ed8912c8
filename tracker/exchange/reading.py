"""What every file reader is given, and what it gives back. Readers never touch the database."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, tzinfo
from os import SEEK_END
from typing import IO, Any, NamedTuple
from uuid import UUID

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from games.logbook import Entry
from tracker.exchange.answers import DateOrder as DateOrder
from tracker.exchange.answers import NameAnswers, Question, Remembered, SheetAnswers, ShownTable
from tracker.plays.drafts import PlayDraft

MEGABYTE = 1024 * 1024
MAX_BYTES = 100 * MEGABYTE
MAX_BYTES_IN_BROWSER = 20 * MEGABYTE
MAX_PLAYS = 1_000_000


class UnreadableFile(ValidationError):
    """The file as a whole is refused. With the code `date_order`, giving one will help."""

    def __init__(self, message: str, code: str = "unreadable", params: Any = None) -> None:
        super().__init__(message, code, params)


class OpenQuestions(UnreadableFile):
    """A spreadsheet can be read once these are answered. The code is the first one's topic."""

    def __init__(self, questions: Sequence[Question], tables: Sequence[ShownTable]) -> None:
        super().__init__(" ".join(map(str, questions)), questions[0].topic)
        self.questions, self.tables = questions, tables


@dataclass(frozen=True)
class Source:
    file: IO[bytes]
    """Binary and seekable. A reader leaves it open."""
    date_order: DateOrder | None = None
    max_bytes: int = MAX_BYTES
    streams_own_exports: bool = False
    """Then Topout's own exports may be of any size."""
    answers: SheetAnswers = field(default_factory=SheetAnswers)
    names: NameAnswers = field(default_factory=NameAnswers)
    remembered: Sequence[Remembered] = ()
    """Newest first. They count where `answers` is silent."""
    zone: tzinfo | None = None
    """The club's. A time that states its own zone is moved into it."""

    def check_size(self, unpacked: int = 0) -> None:
        """Refuse a file that is over the limit, as it is or `unpacked`. Otherwise rewind it."""
        if max(unpacked, self.file.seek(0, SEEK_END)) > self.max_bytes:
            message = _("The file is over the limit of %(limit)d MB, counted unpacked.")
            raise UnreadableFile(message % {"limit": self.max_bytes // MEGABYTE}, "too_large")
        self.file.seek(0)


def check_play_count(count: int) -> None:
    """Refuse, with `UnreadableFile`, more plays than one file may hold."""
    if count > MAX_PLAYS:
        raise UnreadableFile(_("The file is over the limit of 1,000,000 plays."), "too_many_plays")


class Person(NamedTuple):
    """What a file says of a regular player beyond one seat."""

    name: str
    identity: str = ""
    """Lasts from file to file. Two identities in one file are two players, whatever their names."""
    uuid: UUID | None = None
    retired: bool = False


class Origin(NamedTuple):
    """The rows that a play was read from, by which another reading of them can be recognised."""

    day: date
    """As written, before any change of time zone."""
    rows: Sequence[Sequence[str]]
    """With the headings first."""
    prose: Collection[int | None]
    """The columns of notes and locations, which may mention anyone."""
    is_inferred: bool
    """Whether part of the result stands under headings that do not say so."""
    says_if_rated: bool = False


@dataclass(frozen=True, slots=True)
class Found:
    """A play, not yet checked against the rules."""

    where: str
    """Such as "Line 3" or "Play 3"."""
    draft: PlayDraft
    """Seats have names, never ids. With a `uuid`, a play that has it is the same play."""
    keys: Sequence[str] = ()
    """Its other ids, such as "bgg:123". With none at all, its result identifies it."""
    people: Sequence[Person | None] = ()
    """Seat by seat, or empty if names are all there is."""
    missing_winner: str = ""
    """Why it is left out unless the user picks a winner. The draft then has none, and no counts."""
    origin: Origin | None = None


@dataclass(frozen=True, slots=True)
class LeftOut:
    """Something normal that is no play to add: a totals row, an ignored play."""

    where: str
    reason: str


@dataclass(frozen=True, slots=True)
class Mistake:
    where: str
    reason: str


class FoundSeason(NamedTuple):
    name: str
    starts_on: date
    ends_on: date


@dataclass(frozen=True, slots=True)
class FoundLiveGame:
    where: str
    uuid: UUID
    settings: Mapping[str, Any]
    """Values for the game's own fields."""
    players: Sequence[Person | str]
    """In turn order; a guest is a plain name."""
    play: UUID | None
    entries: Sequence[Entry]


class FoundTable(NamedTuple):
    players: Sequence[Person]
    """In turn order."""
    play: UUID | None
    live_game: UUID | None


@dataclass(frozen=True, slots=True)
class FoundTournament:
    where: str
    uuid: UUID
    settings: Mapping[str, Any]
    """Values for the tournament's own fields."""
    entrants: Mapping[Person, str]
    """Each with their attendance."""
    seating: Sequence[Sequence[FoundTable]]
    """Round by round."""


Item = Found | LeftOut | Mistake | FoundSeason | FoundLiveGame | FoundTournament


@dataclass
class Reading:
    format: str
    """In words, for the preview."""
    items: Iterable[Item]
    """Read once, and may raise `UnreadableFile`. The plays of a day come in the order played."""
    strict: bool = True
    """Whether a play that breaks the rules is a mistake, or just left out."""
    people: Sequence[Person] = ()
    """Everyone with an identity, so that namesakes can be told apart from the start."""
    adds_everyone: bool = False
    """Whether people with no plays are added too."""
    club_settings: Mapping[str, Any] = field(default_factory=dict)
    other_games: int = 0
    """How many plays were of some other game."""
    distinct_names: Collection[str] = ()
    """Each is known to be a player of its own, even if only an apostrophe sets it apart."""
    tables: Sequence[ShownTable] = ()
    """A spreadsheet's. Its items can then be gone through more than once."""
    to_remember: Sequence[Remembered] = ()
    questions: Sequence[Question] = ()
    """About names. The plays that they concern are mistakes until they are answered."""
    is_cut_short: bool = False
    """Whether the file's start was so hopeless that the items cover no more than that."""
