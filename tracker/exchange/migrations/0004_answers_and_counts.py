from typing import Any

from django.db import migrations, models


def count_what_was_made(apps: Any, schema_editor: Any) -> None:
    imports = apps.get_model("exchange", "Import").objects.using(schema_editor.connection.alias)
    for pk, made in list(imports.values_list("pk", "made")):
        counts = {name: len(made.get(name, [])) for name in ("seasons", "live_games")}
        if any(counts.values()):
            imports.filter(pk=pk).update(**counts)


class Migration(migrations.Migration):
    dependencies = [("exchange", "0003_follow_earlier_merges")]

    operations = [
        migrations.AddField(
            "import",
            "answers",
            models.JSONField(default=dict, help_text="How its sheet was read, for the next."),
        ),
        *(
            migrations.AddField(
                "import", name, models.PositiveIntegerField(default=0, verbose_name=label)
            )
            for name, label in [
                ("seasons", "seasons added"),
                ("live_games", "live games added"),
                ("corrected", "plays corrected"),
            ]
        ),
        migrations.RunPython(count_what_was_made, migrations.RunPython.noop),
    ]
