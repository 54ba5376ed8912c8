"""A backup of a SQLite installation for each day, by UTC, on which the worker runs."""

from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files import locks
from django.db import connection
from django.db.models import Min
from django.utils import timezone

from tracker.backups.saving import automatic_backups, back_up

_NAME = "daily-%Y-%m-%d.topout"


def number_kept() -> int:
    return settings.DAILY_BACKUPS if connection.vendor == "sqlite" else 0


def due_since() -> datetime | None:
    if not number_kept():
        return None
    today, saved = timezone.now().date(), _saved()
    if today in saved:
        return None
    # A database that was lost and has begun again empty must not push out the backups of the old.
    first_account: datetime | None = User.objects.aggregate(at=Min("date_joined"))["at"]
    if first_account and (earlier := [day for day in saved if day < today]):
        return datetime.combine(max(earlier) + timedelta(days=1), time(), UTC)
    return first_account


def save_if_due() -> None:
    if not due_since():
        return
    folder = automatic_backups()
    folder.mkdir(mode=0o700, exist_ok=True)
    with (settings.DATA_FOLDER / "daily-backup.lock").open("wb") as lock:
        locks.lock(lock, locks.LOCK_EX)
        if not due_since():  # another worker got there first
            return
        for unfinished in folder.glob(".daily-*.topout.*"):
            unfinished.unlink()
        today = timezone.now().date()
        back_up(folder / today.strftime(_NAME))
        others = [path for day, path in sorted(_saved().items(), reverse=True) if day != today]
        for path in others[number_kept() - 1 :]:
            path.unlink()


def _saved() -> dict[date, Path]:
    saved = {}
    for path in automatic_backups().glob("daily-????-??-??.topout"):
        with suppress(ValueError):
            saved[datetime.strptime(path.name, _NAME).replace(tzinfo=UTC).date()] = path
    return saved
