from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from tracker.backups.saving import back_up
from tracker.backups.upgrading import prepare_database
from tracker.clubs.management.base import TopoutCommand


class Command(TopoutCommand):
    help = "Save the whole installation in one file, even while it is in use."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def prepare(self) -> None:
        prepare_database(upgrade=False)  # a backup is the way back from an upgrade

    def handle(self, *, file: Path, **options: Any) -> None:
        back_up(file)
        if file.is_file():  # a pipe may be stdout itself
            self.stdout.write(f"Saved everything in {file}.")
