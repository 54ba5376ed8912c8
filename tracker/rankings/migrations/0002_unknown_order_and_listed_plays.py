from collections import defaultdict

from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps
from django.db.models import Count, F, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce

BATCH = 500


def count_unknown_orders(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Two losers of a play without places used to count as level."""
    alias = schema_editor.connection.alias
    seats = apps.get_model("rankings.RatedSeat").objects.using(alias)
    matchups = apps.get_model("rankings.Matchup").objects.using(alias)
    losers = seats.filter(places_known=False, winner=False, is_guest=False)
    pairs = losers.annotate(opponent=F("play__rated_seats__player")).values_list(
        "player", "opponent"
    )
    alike = defaultdict(list)
    both_lost = Count("pk", filter=Q(play__rated_seats__winner=False))
    for player, opponent, plays in pairs.annotate(plays=both_lost).iterator():
        alike[player, plays].append(opponent)
    for (player, plays), opponents in alike.items():
        for start in range(0, len(opponents), BATCH):
            some = matchups.filter(player=player, opponent__in=opponents[start : start + BATCH])
            some.update(order_unknown=plays)


def recount_listed_plays(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """A bare count of 0 used to pass for a list of columns."""
    seats = apps.get_model("rankings.RatedSeat").objects
    listed = seats.filter(Q(column_mask__gt=0) | Q(all_listed=True), player=OuterRef("pk"))
    count = listed.values("player").annotate(plays=Count("pk")).values("plays")
    standings = apps.get_model("rankings.Standing").objects.using(schema_editor.connection.alias)
    standings.update(listed=Coalesce(Subquery(count), 0))


class Migration(migrations.Migration):
    dependencies = [("rankings", "0001_initial")]

    operations = [
        migrations.AddField("matchup", "order_unknown", models.IntegerField(default=0)),
        migrations.RunPython(count_unknown_orders, migrations.RunPython.noop),
        migrations.RunPython(recount_listed_plays, migrations.RunPython.noop),
    ]
