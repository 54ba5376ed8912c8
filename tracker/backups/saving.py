"""Write a backup."""

from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from tracker.backups import archive, tables
from tracker.storage.files import replacing
from tracker.storage.snapshots import snapshot

LEFT_OUT = {
    "django_session",  # its key is a login, which a stray backup must not hand out
    *("django_q_ormq", "django_q_schedule", "django_q_task"),  # what is due is in other tables
}


def automatic_backups() -> Path:
    return settings.DATA_FOLDER / "backups"


def back_up(path: Path) -> None:
    with snapshot():
        write_backup(path)


def write_backup(path: Path) -> None:
    """Save the database to a file.

    Call it inside `snapshot`. The database may be behind this release; it is saved as it is.
    """
    if path.is_file() and path.stat().st_size and not archive.is_backup(path):
        raise CommandError(f"{path} exists and is not a Topout backup. Choose another name.")
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            # Keeps out a restore, whose new tables would look empty from this snapshot.
            cursor.execute("LOCK TABLE django_migrations IN ACCESS SHARE MODE")
    loader = MigrationLoader(connection)
    applied = [key for key in loader.applied_migrations if key in loader.graph.nodes]
    models = tables.models_by_table(loader.project_state(applied))
    parts = (part for name in models if name not in LEFT_OUT for part in tables.dump(models[name]))
    with replacing(path, permissions=0o600) as file:
        archive.write(file, applied, parts)
