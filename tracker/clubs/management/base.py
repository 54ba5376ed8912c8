from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import BaseCommand, CommandError

from tracker.backups.upgrading import prepare_database
from tracker.clubs.models import Club


class TopoutCommand(BaseCommand):
    """A command that works on an empty data folder, because it migrates first."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--traceback",
        "--verbosity",
        "--version",
    }

    def execute(self, *args: Any, **options: Any) -> Any:
        self.prepare()
        return super().execute(*args, **options)

    def prepare(self) -> None:
        prepare_database()


def club_named(slug: str) -> Club:
    try:
        return Club.objects.get(slug=slug)
    except Club.DoesNotExist:
        raise CommandError(f"There is no club {slug!r}.") from None


def user_named(username: str) -> User:
    try:
        return User.objects.get(username=username)
    except User.DoesNotExist:
        raise CommandError(f"There is no account {username!r}.") from None
