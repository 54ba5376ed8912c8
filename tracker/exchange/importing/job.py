from collections import defaultdict
from functools import cached_property
from typing import Any

from tracker.clubs.models import Club
from tracker.exchange.answers import NameAnswers
from tracker.exchange.importing.casting import Cast
from tracker.exchange.importing.report import Choices, ImportReport, Remark
from tracker.exchange.models import FILE_NAME_LENGTH, Import
from tracker.exchange.reading import Reading
from tracker.plays.checking import CheckedPlay
from tracker.plays.writing import Writer


class Job:
    """What the parts of one import share. Without a writer it is a preview."""

    def __init__(
        self,
        club: Club,
        reading: Reading,
        choices: Choices,
        names: NameAnswers,
        writer: Writer | None = None,
        file_name: str = "",
    ) -> None:
        self.club = club
        self.reading = reading
        self.choices = choices
        self.writer = writer
        self.file_name = tidy_file_name(file_name)
        self.cast = Cast(club, reading, names)
        self.report = ImportReport(reading.format, tables=reading.tables)
        self.made: defaultdict[str, list[Any]] = defaultdict(list)
        self.seen: set[object] = set()
        """The file's seasons and live games so far, which a preview has not stored."""
        self._shown = {where for table in reading.tables for where in table.rows}

    @cached_property
    def record(self) -> Import:
        assert self.writer
        return self.club.imports.create(file_name=self.file_name, user=self.writer.user)

    def show(self, where: str, outcome: CheckedPlay | str) -> None:
        if where in self._shown:
            self.report.outcomes.setdefault(where, outcome)

    def leave_out(self, remark: Remark) -> None:
        self.report.left_out.note(remark)
        self.show(remark.where, remark.reason)

    def refuse(self, where: str, reason: str) -> None:
        remarks = self.report.mistakes if self.reading.strict else self.report.left_out
        remarks.note(Remark(where, reason))
        self.show(where, reason)


def tidy_file_name(name: str) -> str:
    return "".join(filter(str.isprintable, name))[:FILE_NAME_LENGTH]
