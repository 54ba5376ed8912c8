from typing import Any

from django.db import migrations


def follow_merges(apps: Any, schema_editor: Any) -> None:
    """Seats of merged players used to be followed to their new player on every read."""
    seats = apps.get_model("live", "LiveSeat").objects.using(schema_editor.connection.alias)
    merged = seats.filter(player__merged_into__isnull=False).order_by("game", "number")
    for pk, game, into in list(merged.values_list("pk", "game", "player__merged_into")):
        if not seats.filter(game=game, player=into).exists():
            seats.filter(pk=pk).update(player=into)


class Migration(migrations.Migration):
    dependencies = [("live", "0003_settle_earlier_games")]

    operations = [migrations.RunPython(follow_merges, migrations.RunPython.noop)]
