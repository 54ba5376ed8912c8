from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from tracker.backups.restoring import restore_backup
from tracker.clubs.management.base import TopoutCommand


class Command(TopoutCommand):
    help = "Replace the whole installation with a backup."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--force", action="store_true", help="replace accounts and clubs")

    def prepare(self) -> None:
        """Do nothing: a restore verifies its file first, and then makes its own tables."""

    def handle(self, *, file: Path, force: bool, **options: Any) -> None:
        header = restore_backup(file, force=force)
        made = f"{header.made_at:%Y-%m-%d %H:%M} UTC"
        self.stdout.write(f"Restored the backup that Topout {header.release} made on {made}.")
