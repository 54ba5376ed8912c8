import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("live", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="livegame",
            name="rematch",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="rematch_of",
                to="live.livegame",
            ),
        ),
        migrations.AddField(
            model_name="livegame",
            name="started_at",
            field=models.DateTimeField(null=True, verbose_name="start"),
        ),
    ]
