from datetime import date

import django.db.models.deletion
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps


def award_past_trophies(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """An entry in the backlog has the whole history gone through again, with no lock held."""
    alias = schema_editor.connection.alias
    clubs = apps.get_model("rankings.Standing").objects.using(alias).values_list("club", flat=True)
    backlog = apps.get_model("rankings.Backlog")
    backlog.objects.using(alias).bulk_create(
        backlog(club_id=club, played_on=date.min, position=0, plays=[]) for club in clubs.distinct()
    )


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0007_access_links"),
        ("plays", "0005_table"),
        ("rankings", "0004_awaited"),
    ]

    operations = [
        migrations.CreateModel(
            name="Award",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "trophy",
                    models.CharField(help_text="A slug in `trophies.TROPHIES`.", max_length=30),
                ),
                ("played_on", models.DateField()),
                ("position", models.IntegerField()),
                (
                    "club",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="awards",
                        to="clubs.club",
                    ),
                ),
                (
                    "play",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="plays.play",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="clubs.player",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["club", "trophy", "played_on", "position"], name="first_holders"
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("player", "trophy"), name="one_of_each")
                ],
            },
        ),
        migrations.RunPython(award_past_trophies, migrations.RunPython.noop),
    ]
