import json
import shutil
import time
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import date
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from django.core.management import CommandError

from games.variants import VARIANTS
from tracker.clubs.management.base import TopoutCommand, club_named
from tracker.exchange.answers import SheetAnswers, read_columns
from tracker.exchange.importing import progress, telling
from tracker.exchange.importing.report import Choices, HasMistakes, ImportReport
from tracker.exchange.importing.running import import_file, preview_import
from tracker.exchange.joining import join_pages
from tracker.exchange.reading import OpenQuestions, Source
from tracker.exchange.roles import ColumnRole
from tracker.web.numbers import whole_number

SECONDS_BETWEEN_NEWS = 3


class Command(TopoutCommand):
    help = "Import a spreadsheet, or a BG Stats, BoardGameGeek or Topout file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--club", required=True, metavar="SLUG")
        parser.add_argument("--dry-run", action="store_true", help="only say what would happen")
        parser.add_argument("--skip-invalid", action="store_true", help="leave out mistakes")
        parser.add_argument(
            "--skip-twins", action="store_true", help="leave out plays like ones the club has"
        )
        parser.add_argument("--date-order", choices=["dmy", "mdy"], help="for dates like 03/04")
        parser.add_argument(
            "--same",
            nargs=2,
            action="append",
            default=[],
            metavar=("NAME", "PLAYER"),
            help="read a name in the file as another",
        )
        add = parser.add_argument
        add("--guest", action="append", default=[], metavar="NAME", help="an unknown person")
        add(
            "--column",
            action="append",
            default=[],
            metavar="HEADING=ROLE",
            help=f"how to read a column, by heading or letter: {', '.join(ColumnRole.values)}",
        )
        add("--heading-row", type=int, metavar="LINE", help="where the headings are; 0 for none")
        add("--date", type=_date, help="the date of plays that have none")
        add("--year", type=_year, help="the year of the first date, where dates have none")
        add("--me", metavar="NAME", help="whose log it is, where it names only opponents")
        add("--against", choices=["everyone", "guest"], help="where only winners are named")
        add("--variant", choices=list(VARIANTS), help="the variant of plays that state none")
        add("--edits", choices=["correct", "add"], help="what to do with rows edited since")
        add("--json", action="store_true", help="give the report as the API does")

    def handle(self, *, files: list[Path], dry_run: bool, **options: Any) -> None:
        club, self._told_at = club_named(options["club"]), time.monotonic()
        choices = Choices(
            options["skip_invalid"],
            dict(options["same"]),
            skip_twins=options["skip_twins"],
            guests=options["guest"],
            other_edits=options["edits"] or "",
        )
        answers = SheetAnswers.of(options, read_columns(options["column"]))
        with ExitStack() as stack:
            file = join_pages([stack.enter_context(_seekable(path)) for path in files])
            source = Source(file, options["date_order"], streams_own_exports=True, answers=answers)
            try:
                if dry_run:
                    report = preview_import(club, source, choices, self._tell)
                else:
                    report = import_file(club, source, choices, None, files[0].name, self._tell)
            except HasMistakes as refusal:
                report = refusal.report
            except OpenQuestions as asked:
                report = ImportReport.of_questions(asked)
        is_skipping = choices.skip_invalid and not report.is_cut_short
        failed = not is_skipping if report.mistakes else bool(report.questions)
        if options["json"]:
            from tracker.exchange.serializers import ReportSerializer  # loads all of DRF

            self.stdout.write(json.dumps(ReportSerializer(report).data, indent=2))
        else:
            self.stdout.write("\n".join(telling.report_lines(report, dry_run, failed)))
        if failed:
            raise CommandError("\n".join(telling.refusal_lines(report)))

    def _tell(self, stage: progress.Stage, done: int, total: int) -> None:
        if time.monotonic() > self._told_at + SECONDS_BETWEEN_NEWS:
            self._told_at = time.monotonic()
            self.stderr.write(progress.in_words(stage, done, total), style_func=str)


def _date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a date such as 2026-03-07") from None


def _year(text: str) -> int:
    if (year := whole_number(text)) and 1980 <= year <= 2999:
        return year
    raise ArgumentTypeError(f"{text!r} is not a year from 1980 on")


@contextmanager
def _seekable(path: Path) -> Iterator[IO[bytes]]:
    with path.open("rb") as file:
        if file.seekable():
            yield file
        else:  # a pipe
            with TemporaryFile() as copy:
                shutil.copyfileobj(file, copy)
                yield copy
