"""The database as a whole: bring it up to this release, or read it as of one moment."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.conf import settings
from django.core.files import locks
from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

_MIGRATION_LOCK = 0x70_90_07


def prepare_database() -> None:
    with _one_process_at_a_time():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0)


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
def _one_process_at_a_time() -> Iterator[None]:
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
