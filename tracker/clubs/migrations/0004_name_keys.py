from collections.abc import Callable

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor as Editor

from tracker.clubs.fields import KeyField
from tracker.clubs.text import name_key, sort_key, spelling_key


def _fill(apps: Apps, schema_editor: Editor, model_name: str, **keys: Callable[[str], str]) -> None:
    table = schema_editor.quote_name(apps.get_model("clubs", model_name)._meta.db_table)
    assignments = ", ".join(f"{column} = %s" for column in keys)
    with schema_editor.connection.cursor() as cursor:
        cursor.execute(f"SELECT id, name FROM {table}")
        rows = [[*(key(name) for key in keys.values()), pk] for pk, name in cursor.fetchall()]
        cursor.executemany(f"UPDATE {table} SET {assignments} WHERE id = %s", rows)
    if schema_editor.connection.vendor == "postgresql":
        # It will not alter a table while checks of its rows are pending.
        schema_editor.connection.check_constraints()


def derive_keys(apps: Apps, schema_editor: Editor) -> None:
    _fill(apps, schema_editor, "Club", sort_key=sort_key)
    _fill(
        apps,
        schema_editor,
        "Player",
        name_key=name_key,
        spelling_key=spelling_key,
        sort_key=sort_key,
    )


def restore_keys(apps: Apps, schema_editor: Editor) -> None:
    _fill(apps, schema_editor, "Player", name_key=spelling_key)


class Migration(migrations.Migration):
    dependencies = [("clubs", "0003_player_former_user")]

    operations = [
        migrations.RemoveConstraint("player", "one_player_per_name"),
        migrations.AlterField("player", "name_key", KeyField(derive=name_key)),
        migrations.AddField(
            "player",
            "spelling_key",
            KeyField(derive=spelling_key, default=""),
            preserve_default=False,
        ),
        migrations.AddField(
            "player", "sort_key", KeyField(derive=sort_key, default=""), preserve_default=False
        ),
        migrations.AddField(
            "club", "sort_key", KeyField(derive=sort_key, default=""), preserve_default=False
        ),
        migrations.AlterModelOptions("club", {"ordering": ["sort_key", "id"]}),
        migrations.RunPython(derive_keys, restore_keys),
        migrations.AddConstraint(
            "player",
            models.UniqueConstraint(
                fields=("club", "name_key", "spelling_key"),
                condition=models.Q(is_guest=False, is_removed=False),
                name="one_player_per_name",
            ),
        ),
    ]
