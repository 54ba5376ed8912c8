from collections import defaultdict
from functools import cached_property

from tracker.clubs.models import Club
from tracker.exchange.importing.casting import Cast
from tracker.exchange.importing.report import Choices, ImportReport, Remark
from tracker.exchange.models import FILE_NAME_LENGTH, Import
from tracker.exchange.reading import Reading
from tracker.plays.writing import Writer


class Job:
    """What the parts of one import share. Without a writer it is a preview."""

    def __init__(
        self, club: Club, reading: Reading, choices: Choices, writer: Writer | None, file_name: str
    ) -> None:
        self.club = club
        self.reading = reading
        self.choices = choices
        self.writer = writer
        self.file_name = tidy_file_name(file_name)
        self.cast = Cast(club, reading, choices.same_as)
        self.report = ImportReport(reading.format)
        self.made: defaultdict[str, list[int]] = defaultdict(list)

    @cached_property
    def record(self) -> Import:
        assert self.writer
        return self.club.imports.create(file_name=self.file_name, user=self.writer.user)

    def refuse(self, where: str, reason: str) -> None:
        remarks = self.report.mistakes if self.reading.strict else self.report.left_out
        remarks.note(Remark(where, reason))


def tidy_file_name(name: str) -> str:
    return "".join(filter(str.isprintable, name))[:FILE_NAME_LENGTH]
