"""Replace the database with a backup, in one transaction."""

from pathlib import Path

from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.db.migrations.state import ProjectState
from django.dispatch import Signal

from tracker.backups import archive, tables
from tracker.backups.saving import LEFT_OUT
from tracker.storage.schema import changing_schema, is_from_newer_release

_MIGRATIONS_TABLE = "django_migrations"
_TABLES_EMPTY_UNTIL_USED = ("auth_user", "clubs_club")

restored = Signal()
"""Sent inside the restore's transaction, once the tables are filled and migrated."""


def restore_backup(path: Path, *, force: bool) -> archive.Header:
    """Replace the database with a backup. One that is in use needs `force`.

    The tables are built as they were when it was made, filled, and then migrated.
    """
    header = archive.verify(path)
    if is_from_newer_release(header.migrations):
        raise archive.from_newer_release(path)
    # SQLite changes its schema only with foreign keys off, which a transaction is too late for.
    with changing_schema(), connection.constraint_checks_disabled(), transaction.atomic():
        if not force and any(map(tables.has_rows, _TABLES_EMPTY_UNTIL_USED)):
            raise CommandError(
                "This installation already has accounts or clubs. To replace them, add --force."
            )
        _drop_everything()
        _load(path, _migrate(only=header.migrations))
        _migrate()
        call_command("migrate", interactive=False, verbosity=0)  # for what `post_migrate` adds
        restored.send(None)
    return header


def _drop_everything() -> None:
    """Also tables that a newer release added, but not another program's."""
    ours = {model._meta.db_table for model in apps.get_models(include_auto_created=True)}
    prefixes = tuple(f"{app}_" for app, _name in MigrationRecorder(connection).applied_migrations())
    tables.drop(_MIGRATIONS_TABLE)  # first, as it waits for any backup in progress
    for table in connection.introspection.table_names():
        if table in ours or table.startswith(prefixes):
            tables.drop(table)


def _migrate(only: set[tuple[str, str]] | None = None) -> ProjectState:
    executor = MigrationExecutor(connection, _settle)
    targets = executor.loader.graph.leaf_nodes()
    plan = [
        (migration, backwards)
        for migration, backwards in executor.migration_plan(targets)
        if only is None or (migration.app_label, migration.name) in only
    ]
    return executor.migrate(targets, plan)


def _settle(action: str, *details: object) -> None:
    """PostgreSQL will not alter a table while checks from an earlier migration are pending."""
    if action == "apply_success" and connection.vendor == "postgresql":
        connection.check_constraints()


def _load(path: Path, state: ProjectState) -> None:
    models = tables.models_by_table(state)
    awaited = {name: tables.columns_of(models[name]) for name in models if name not in LEFT_OUT}
    misfit = CommandError(f"{path} has other tables than its migrations make. Nothing was changed.")
    try:
        with tables.indexing_afterwards(list(awaited)):
            for part in archive.read(path):
                if isinstance(part, archive.Table):
                    if awaited.pop(part.name, None) != part.columns:
                        raise misfit
                    tables.empty(model := models[part.name], part.last_id)
                else:
                    tables.insert(model, part)
        if awaited:
            raise misfit
        connection.check_constraints()
    except (DataError, IntegrityError) as error:
        cause = " ".join(str(error).split())
        raise CommandError(
            f"The database refused {path}, so nothing was changed: {cause}"
        ) from None
