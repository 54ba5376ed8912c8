from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps

from games.bookmarks import bookmarks_of, write_bookmark
from games.logbook import read_entry
from tracker.live.models import LiveGame


def bookmark_last_events(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    games = apps.get_model("live.LiveGame").objects.using(schema_editor.connection.alias)
    games = games.filter(version__gt=1).annotate(seated=models.Count("seats"))
    for game in list(games):
        empty = LiveGame(variant_id=game.variant_id, mode=game.mode).empty_logbook(game.seated)
        contents = game.events.order_by("number").values_list("content", flat=True)
        last = bookmarks_of(empty, map(read_entry, contents))[-1]
        game.events.filter(number=last.entries).update(bookmark=write_bookmark(last))


class Migration(migrations.Migration):
    dependencies = [("live", "0004_follow_earlier_merges")]

    operations = [
        migrations.AddField("liveevent", "bookmark", models.JSONField(editable=False, null=True)),
        migrations.RunPython(bookmark_last_events, migrations.RunPython.noop),
    ]
