from typing import Any

from django.db import migrations

from tracker.clubs.text import is_anonymous
from tracker.exchange.models import own_keys


def follow_merges(apps: Any, schema_editor: Any) -> None:
    """Keys of merged players used to be followed to their new player on every import."""
    alias, key_model = schema_editor.connection.alias, apps.get_model("exchange", "PlayerKey")
    keys = key_model.objects.using(alias)
    players = apps.get_model("clubs", "Player")._base_manager.using(alias)
    for player in players.filter(merged_into__isnull=False).order_by("-pk"):
        into = player.merged_into_id
        keys.filter(player=player).update(player=into)
        if not player.is_guest and not is_anonymous(player.name):
            own = own_keys(player.uuid, player.name)
            rows = [key_model(club_id=player.club_id, key=key, player_id=into) for key in own]
            keys.bulk_create(rows, ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [("exchange", "0002_player_key_without_import")]

    operations = [migrations.RunPython(follow_merges, migrations.RunPython.noop)]
