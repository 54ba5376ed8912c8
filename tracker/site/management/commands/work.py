from argparse import SUPPRESS, ArgumentParser
from typing import Any

from tracker.backups.upgrading import prepare_database
from tracker.clubs.management.base import TopoutCommand
from tracker.work.stopping import when_told_to_stop
from tracker.work.worker import Worker


class Command(TopoutCommand):
    help = "Run the background worker without the server."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--supervised", action="store_true", help=SUPPRESS)

    def prepare(self) -> None:
        """Do nothing yet: a restart must not migrate the database under a running server."""

    def handle(self, *, supervised: bool, **options: Any) -> None:
        if not supervised:
            prepare_database()
        stopping = when_told_to_stop(with_input=supervised)
        if not supervised:
            self.stdout.write("The worker is running.  (Ctrl-C stops it)")
            self.stdout.flush()
        Worker().work(stopping)
