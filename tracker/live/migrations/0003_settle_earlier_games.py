from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps
from django.db.models import OuterRef, Subquery


def end_games_whose_play_counts(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Restoring a play that an undo had withdrawn used to leave its game open."""
    games = apps.get_model("live.LiveGame").objects.using(schema_editor.connection.alias)
    games.filter(status__in=["playing", "abandoned"], play__is_deleted=False).update(
        status="logged"
    )


def start_games_at_their_first_event(
    apps: StateApps, schema_editor: BaseDatabaseSchemaEditor
) -> None:
    """An event without an account came from a file, and bears the time of the import."""
    games = apps.get_model("live.LiveGame").objects.using(schema_editor.connection.alias)
    events = apps.get_model("live.LiveEvent").objects
    first = events.filter(game=OuterRef("pk"), number=1, user__isnull=False)
    games.update(started_at=Subquery(first.values("at")[:1]))


class Migration(migrations.Migration):
    dependencies = [("live", "0002_rematch_and_start")]

    operations = [
        migrations.RunPython(end_games_whose_play_counts, migrations.RunPython.noop),
        migrations.RunPython(start_games_at_their_first_event, migrations.RunPython.noop),
    ]
