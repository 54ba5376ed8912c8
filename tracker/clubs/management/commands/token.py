from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from tracker.clubs.access import Access
from tracker.clubs.management.base import TopoutCommand, club_named, user_named
from tracker.clubs.tokens import issue_token


class Command(TopoutCommand):
    help = "Print a new API token."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--read-only", action="store_true")
        parser.add_argument("--club", metavar="SLUG", help="limit the token to this club")

    def handle(self, *, username: str, read_only: bool, club: str | None, **options: Any) -> None:
        user = user_named(username)
        limit = club_named(club) if club else None
        if limit and not Access(limit, user).is_member:
            raise CommandError(f"{username} is not a member of {club}.")
        self.stdout.write(issue_token(user, read_only=read_only, club=limit))
