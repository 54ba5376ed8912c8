from argparse import ArgumentParser
from typing import Any

from tracker.clubs.links import absolute, password_path
from tracker.clubs.management.base import TopoutCommand, user_named


class Command(TopoutCommand):
    help = "Print a one-time link that sets an account's password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *, username: str, **options: Any) -> None:
        self.stdout.write(absolute(password_path(user_named(username))))
