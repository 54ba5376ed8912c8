import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from tracker.clubs.management.base import TopoutCommand, club_named
from tracker.exchange.formats import EXPORTS, export
from tracker.storage.files import replacing


class Command(TopoutCommand):
    help = "Export a club's plays."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--club", required=True, metavar="SLUG")
        parser.add_argument("--format", required=True, choices=list(EXPORTS))
        parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: stdout")

    def handle(self, *, output: Path | None, **options: Any) -> None:
        chunks = export(club_named(options["club"]), options["format"])
        if output:
            with replacing(output) as file:
                file.writelines(chunks)
        elif "stdout" in options:  # from call_command
            for chunk in chunks:
                self.stdout.write(chunk.decode(), ending="")
        else:
            sys.stdout.buffer.writelines(chunks)
