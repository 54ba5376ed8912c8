"""Bring the database up to this release, with a backup first."""

import sys

from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from tracker.backups.saving import automatic_backups, back_up
from tracker.storage.schema import changing_schema, is_from_newer_release


def prepare_database(*, upgrade: bool = True) -> None:
    """Migrate the database to this release, after a backup if it is SQLite.

    Without `upgrade`, only an empty database is migrated.
    """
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


def _back_up_before_upgrade() -> None:
    folder = automatic_backups()
    folder.mkdir(mode=0o700, exist_ok=True)
    path = folder / f"before-upgrade-{timezone.now():%Y-%m-%d-%H%M%S}.topout"
    print(f"Saving {path}, then upgrading the database.", file=sys.stderr)
    back_up(path)
