"""The database as a whole: upgrade it, back it up, read it as of one moment."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files import locks
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from tracker.backups.saving import write_backup

_MIGRATION_LOCK = 0x70_90_07


def prepare_database(*, upgrade: bool = True) -> None:
    """Without `upgrade`, only an empty database is migrated."""
    with changing_schema():
        executor = MigrationExecutor(connection)
        applied = executor.loader.applied_migrations
        if is_from_newer_release(applied):
            raise CommandError(
                "The database belongs to a newer release of Topout. "
                "Upgrade, or restore a backup that this release made."
            )
        is_behind = executor.migration_plan(executor.loader.graph.leaf_nodes())
        if not is_behind or (applied and not upgrade):
            return
        if applied and connection.vendor == "sqlite":
            _back_up_before_upgrade()
        call_command("migrate", interactive=False, verbosity=0)


def is_from_newer_release(migrations: Iterable[tuple[str, str]]) -> bool:
    return bool(set(migrations) - set(MigrationLoader(None).disk_migrations))


def back_up(path: Path) -> None:
    with snapshot():
        write_backup(path)


@contextmanager
def snapshot() -> Iterator[None]:
    """Every read inside sees the same moment, and holds up no writer."""
    with ExitStack() as stack:
        if connection.in_atomic_block:
            pass
        elif connection.vendor == "postgresql":
            stack.enter_context(transaction.atomic())
            with connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        else:
            sqlite: Any = connection
            sqlite.ensure_connection()
            usual, sqlite.transaction_mode = sqlite.transaction_mode, "DEFERRED"
            stack.callback(setattr, sqlite, "transaction_mode", usual)
            stack.enter_context(transaction.atomic())
        yield


@contextmanager
def changing_schema() -> Iterator[None]:
    """One process at a time, on any machine; the others wait for as long as it takes."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET lock_timeout = 0")
            cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
            cursor.execute("RESET lock_timeout")
            try:
                yield
            finally:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [_MIGRATION_LOCK])
    else:
        with (settings.DATA_FOLDER / "migrate.lock").open("wb") as file:
            locks.lock(file, locks.LOCK_EX)
            yield


def _back_up_before_upgrade() -> None:
    folder = settings.DATA_FOLDER / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    path = folder / f"before-upgrade-{timezone.now():%Y-%m-%d-%H%M%S}.topout"
    print(f"Saving {path}, then upgrading the database.", file=sys.stderr)
    back_up(path)
