"""The tables as a whole: whose they are, and who may change them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.files import locks
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from tracker.storage.lock_timeouts import limit_lock_waits

_MIGRATION_LOCK = 0x70_90_07


def is_from_newer_release(migrations: Iterable[tuple[str, str]]) -> bool:
    return bool(set(migrations) - set(MigrationLoader(None).disk_migrations))


@contextmanager
def changing_schema() -> Iterator[None]:
    """Hold the lock for changing the schema.

    One process at a time, on any machine; the others wait for as long as it takes.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET lock_timeout = 0")
            cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
            limit_lock_waits(connection)
            try:
                yield
            finally:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [_MIGRATION_LOCK])
    else:
        with (settings.DATA_FOLDER / "migrate.lock").open("wb") as file:
            locks.lock(file, locks.LOCK_EX)
            yield
