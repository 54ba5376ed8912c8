from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from tracker.clubs.management.base import TopoutCommand
from tracker.database import back_up, prepare_database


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
