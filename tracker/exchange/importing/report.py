"""What the user decides about an import, and what they are told."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.core.exceptions import ValidationError

from tracker.exchange.models import Import
from tracker.plays.checking import CheckedPlay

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


class Remark(NamedTuple):
    where: str
    reason: str
    number: int = 0
    candidates: Sequence[str] = ()
    """The players, if picking the winner would bring the play in."""

    def __str__(self) -> str:
        return f"{self.where}: {self.reason}"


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


@dataclass
class ImportReport:
    format: str
    other_games: int = 0
    added: int = 0
    already_present: int = 0
    seasons: int = 0
    live_games: int = 0
    sample: list[CheckedPlay] = field(default_factory=list)
    new_players: list[NewPlayer] = field(default_factory=list)
    left_out: Remarks = field(default_factory=Remarks)
    mistakes: Remarks = field(default_factory=Remarks)
    twins: Remarks = field(default_factory=Remarks)
    """Plays that are added although they look like ones logged by hand."""
    record: Import | None = None
    """None for a preview, and when there was nothing to add."""

    @property
    def adds_anything(self) -> bool:
        return bool(self.added or self.seasons or self.live_games or self.new_players)


class HasMistakes(ValidationError):
    def __init__(self, report: ImportReport) -> None:
        lines = map(str, report.mistakes)
        super().__init__({"file": [ValidationError(line, code="mistake") for line in lines]})
        self.report = report
