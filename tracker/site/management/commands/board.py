from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from games.printing import PAPERS, printable_board
from games.results import InvalidResult
from tracker.clubs.management.base import TopoutCommand


class Command(TopoutCommand):
    help = "Write a board and its pieces as a PDF to print."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--players", type=int, required=True, metavar="N", help="2, 3 or 4")
        parser.add_argument("--paper", type=str.lower, choices=list(PAPERS), default="a4")
        parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")

    def prepare(self) -> None:
        """Do nothing: a board needs no database."""

    def handle(self, *, players: int, paper: str, output: Path, **options: Any) -> None:
        try:
            output.write_bytes(printable_board(players, paper))
        except InvalidResult as error:
            raise CommandError(f"--players: {error}") from None
        self.stdout.write(f"Wrote {output}.")
