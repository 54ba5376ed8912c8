"""What a person can tell an import about a file, and what it can ask them."""

import datetime
import shlex
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

from django.utils.translation import gettext as _

from tracker.clubs.text import name_key, refusal, spelling_key
from tracker.exchange.roles import ColumnRole
from tracker.plays.drafts import SeatDraft

DateOrder = Literal["dmy", "mdy"]
Topic = Literal["column", "date", "date_order", "year", "me", "against", "variant", "name"]


@dataclass(frozen=True)
class NameAnswers:
    same_as: Mapping[str, str] = field(default_factory=dict)
    """A name in the file → the name that is meant. Mapped to itself, it is a player of its own."""
    guests: Collection[str] = ()

    def meant(self, name: str) -> str:
        """The name that this one stands for, through any chain of answers."""
        chain = [name]
        while self._same and (following := self._same.get(spelling_key(chain[-1]))):
            if following in chain:  # a ring: all of it is one person, under one of its names
                return min(chain[chain.index(following) :])
            chain.append(following)
        return chain[-1]

    def is_answered(self, name: str) -> bool:
        return spelling_key(name) in self._same or self.is_guest(name)

    def is_guest(self, name: str) -> bool:
        return bool(self._guests) and name_key(self.meant(name)) in self._guests

    def seat(self, seat: SeatDraft) -> SeatDraft:
        """The seat as a guest's or a regular's, if that was answered. Its name stays the file's."""
        if not (self._same or self._guests) or not self.is_answered(seat.name):
            return seat
        return replace(seat, guest=self.is_guest(seat.name))

    def over(self, earlier: "NameAnswers") -> "NameAnswers":
        """These answers, and the earlier ones about any other name."""
        meant = set(map(name_key, self.same_as.values()))
        same = {
            name: other
            for name, other in earlier.same_as.items()
            if not self.is_answered(name) and name_key(name) not in meant
        }
        guests = [name for name in earlier.guests if not self.is_answered(name)]
        return NameAnswers(same | dict(self.same_as), [*guests, *self.guests])

    @cached_property
    def _same(self) -> dict[str, str]:
        return {spelling_key(name): other for name, other in self.same_as.items() if other.strip()}

    @cached_property
    def _guests(self) -> set[str]:
        return set(map(name_key, self.guests))


@dataclass(frozen=True)
class SheetAnswers:
    columns: Mapping[str, ColumnRole] = field(default_factory=dict)
    """By heading or by letter. "Tab!C" is a column of one worksheet, and "!C" surely a letter."""
    heading_row: int | None = None
    """Its line, or 0 if there is none."""
    date: datetime.date | None = None
    """Of the plays that have none."""
    year: int | None = None
    """Of the first date, where dates have none."""
    me: str = ""
    against: Literal["", "everyone", "guest"] = ""
    """Who else played, where only the winner is named."""
    variant: str = ""
    """Of the plays that state none."""

    @classmethod
    def of(cls, given: Mapping[str, Any], columns: Mapping[str, ColumnRole]) -> Self:
        """From a command's options, or a form's or a request's fields, named as these are."""
        said = {one.name: given.get(one.name) for one in fields(cls) if one.name != "columns"}
        return cls(columns, **{name: value for name, value in said.items() if value is not None})


def read_columns(answers: Iterable[str]) -> dict[str, ColumnRole]:
    """Such as "Score=count". Raises `ValidationError` for any other shape, or an unknown role."""
    columns = {}
    for answer in answers:
        heading, _sign, role = answer.rpartition("=")
        if not heading or (role := role.strip().lower()) not in ColumnRole.values:
            message = _("“%(answer)s” should be a heading, = and one of: %(roles)s.")
            values = {"answer": answer[:100], "roles": ", ".join(ColumnRole.values)}
            raise refusal("column", "invalid", message % values)
        columns[heading] = ColumnRole(role)
    return columns


class Remembered(NamedTuple):
    """The answers that an earlier import had for one table."""

    headings: Sequence[str]
    answers: SheetAnswers
    date_order: DateOrder | None = None
    opening: Sequence[int] = ()
    """Checksums of its first rows, which tell it from another sheet with the same headings."""
    dated: Sequence[tuple[int, str]] = ()
    """The checksum of each play that had no date, and the date that it was given."""
    years: Sequence[tuple[int, int]] = ()
    """Likewise for rows whose dates had no year."""


class Question(NamedTuple):
    topic: Topic
    text: str
    subjects: Sequence[str] = ()
    """The columns, or the name, that it is about."""
    options: Sequence[tuple[str, str]] = ()
    """Likely answers, each with its label. For a name, "" means a guest."""

    def flags(self, answer: str) -> str:
        """The command's arguments that give this answer."""
        if self.topic == "column":
            words = [word for one in self.subjects for word in ("--column", f"{one}={answer}")]
        elif self.topic == "name":
            words = ["--same", *self.subjects, answer] if answer else ["--guest", *self.subjects]
        else:
            words = [f"--{self.topic.replace('_', '-')}", answer]
        return shlex.join(words)

    @property
    def likely_answers(self) -> list[str]:
        return [value for value, _label in self.options]

    @property
    def ways_to_answer(self) -> list[str]:
        blank = {"date": "YYYY-MM-DD", "year": "YYYY"}.get(self.topic, "NAME")
        return [*map(self.flags, self.likely_answers)] or [self.flags(blank)]

    def __str__(self) -> str:
        return f"{self.text} ({' or '.join(self.ways_to_answer)})"


class ShownColumn(NamedTuple):
    reference: str
    """How an answer names it."""
    letter: str
    heading: str
    role: ColumnRole
    is_answered: bool
    cells: Sequence[str]
    """Those of the rows that are shown."""

    @property
    def title(self) -> str:
        return self.heading or self.letter


class ShownTable(NamedTuple):
    """How one table of a spreadsheet was read."""

    name: str
    heading_row: int
    layout: str
    columns: Sequence[ShownColumn]
    rows: Sequence[str]
    """Where each of its first rows stands, such as "Line 2"."""

    @property
    def ignored(self) -> list[str]:
        return [one.title for one in self.columns if one.role is ColumnRole.IGNORE]
