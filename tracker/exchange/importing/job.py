from django.db.models import Count, Max, Q

from tracker.clubs.models import Club
from tracker.clubs.text import name_key
from tracker.exchange.answers import NameAnswers
from tracker.exchange.importing.casting import Cast
from tracker.exchange.importing.pending import Pending
from tracker.exchange.importing.report import Choices, ImportReport, Remark
from tracker.exchange.models import FILE_NAME_LENGTH
from tracker.exchange.reading import Reading
from tracker.plays.checking import CheckedPlay
from tracker.plays.models import Action, Kind


class Job:
    """What the parts of one import share while the file is read. Nothing is written yet."""

    def __init__(self, club: Club, reading: Reading, choices: Choices, names: NameAnswers) -> None:
        self.club = club
        self.reading = reading
        self.choices = choices
        self.began_after = _position(club)
        self.cast = Cast(club, reading, names)
        self.report = ImportReport(reading.format, tables=reading.tables)
        self.pending = Pending(club)
        self.seen: set[object] = set()
        """The file's seasons and live games so far."""
        self._shown = {where for table in reading.tables for where in table.rows}

    def is_outdated(self) -> bool:
        """Whether the club has since changed in a way that bears on what was read."""
        number, imports = self.began_after
        if imports != _position(self.club)[1]:
            return True
        newcomers = {player.name_key for player in self.cast.newcomers}
        heeds_plays = self.choices.skip_twins or self.report.edits or self.report.takes_settings
        for change in self.club.changes.filter(number__gt=number).iterator():
            if change.kind == Kind.PLAYER and not change.content["guest"]:
                if change.action != Action.CREATED or name_key(change.content["name"]) in newcomers:
                    return True
            elif (change.kind == Kind.PLAY and heeds_plays) or change.kind == Kind.SEASON:
                return True
        return False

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


def _position(club: Club) -> tuple[int, object]:
    """The club's latest change, and something that differs once an import is made or undone."""
    imports = club.imports.aggregate(made=Count("pk"), undone=Count("pk", filter=Q(is_undone=True)))
    return club.changes.aggregate(last=Max("number"))["last"] or 0, imports


def tidy_file_name(name: str) -> str:
    return "".join(filter(str.isprintable, name))[:FILE_NAME_LENGTH]
