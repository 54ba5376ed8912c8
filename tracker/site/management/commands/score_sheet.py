from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from games.printing import PAPERS, printable_score_sheet
from tracker.clubs.management.base import TopoutCommand


class Command(TopoutCommand):
    help = "Write a score sheet as a PDF to print."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--paper", type=str.lower, choices=list(PAPERS), default="a4")
        parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")

    def prepare(self) -> None:
        """Do nothing: a score sheet needs no database."""

    def handle(self, *, paper: str, output: Path, **options: Any) -> None:
        output.write_bytes(printable_score_sheet(paper))
        self.stdout.write(f"Wrote {output}.")
