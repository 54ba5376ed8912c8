import shlex
import shutil
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from django.core.management import CommandError

from tracker.clubs.management.base import TopoutCommand, club_named
from tracker.exchange.importing.report import Choices, HasMistakes, ImportReport
from tracker.exchange.importing.running import import_file, preview_import
from tracker.exchange.joining import join_pages
from tracker.exchange.reading import Source


class Command(TopoutCommand):
    help = "Import a spreadsheet, or a BG Stats, BoardGameGeek or Topout file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--club", required=True, metavar="SLUG")
        parser.add_argument("--dry-run", action="store_true", help="only say what would happen")
        parser.add_argument("--skip-invalid", action="store_true", help="leave out mistakes")
        parser.add_argument(
            "--skip-twins", action="store_true", help="leave out plays like ones logged by hand"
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

    def handle(self, *, files: list[Path], dry_run: bool, **options: Any) -> None:
        club = club_named(options["club"])
        choices = Choices(options["skip_invalid"], dict(options["same"]), {}, options["skip_twins"])
        with ExitStack() as stack:
            file = join_pages([stack.enter_context(_seekable(path)) for path in files])
            source = Source(file, options["date_order"], streams_own_exports=True)
            try:
                if dry_run:
                    report = preview_import(club, source, choices)
                else:
                    report = import_file(club, source, choices, None, files[0].name)
            except HasMistakes as refusal:
                report = refusal.report
        mistakes = [str(remark) for remark in report.mistakes]
        failed = bool(mistakes) and not choices.skip_invalid
        if dry_run or not failed:
            self.stdout.write("\n".join(_summary(report, dry_run)))
        if failed:
            advice = "Nothing was imported. Fix these, or leave them out with --skip-invalid:"
            raise CommandError("\n".join([advice, *mistakes]))
        for mistake in mistakes:
            self.stdout.write(f"Skipped {mistake}")


@contextmanager
def _seekable(path: Path) -> Iterator[IO[bytes]]:
    with path.open("rb") as file:
        if file.seekable():
            yield file
        else:  # a pipe
            with TemporaryFile() as copy:
                shutil.copyfileobj(file, copy)
                yield copy


def _summary(report: ImportReport, dry_run: bool) -> Iterator[str]:
    yield f"Read as: {report.format}"
    yield f"{'Plays to add' if dry_run else 'Plays added'}: {report.added}"
    yield f"Already present: {report.already_present}"
    counts = {
        "Seasons": report.seasons,
        "Live games": report.live_games,
        "Other games, ignored": report.other_games,
        "With mistakes": report.mistakes.total,
        "Left out": report.left_out.total,
    }
    yield from (f"{label}: {count}" for label, count in counts.items() if count)
    yield from (f"  {remark}" for remark in report.left_out)
    if report.twins:
        yield f"Perhaps logged by hand already (--skip-twins leaves them out): {report.twins.total}"
        yield f"  {', '.join(remark.where for remark in report.twins)}"
    if report.new_players:
        yield f"New players: {', '.join(player.name for player in report.new_players)}"
    for name, near in report.new_players:
        if near:
            advice = f"add --same {shlex.join([name, near])}" if dry_run else "merge them"
            yield f"  Is {name} the same as {near}? If so, {advice}."
    if dry_run:
        yield "This was a dry run: nothing has changed."
    elif not report.adds_anything:
        yield "Nothing new, so nothing has changed."
