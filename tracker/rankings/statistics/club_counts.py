"""How much a club has played, cheaply enough to say it for a whole list of clubs."""

from typing import Any

from django.db.models import Count, OuterRef, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from tracker.clubs.models import Club, Player
from tracker.plays.models import Play
from tracker.rankings.models import RatedSeat, TurnTally


def with_counts(clubs: QuerySet[Club]) -> QuerySet[Club]:
    """Each club gains `play_count`, `friendly_count`, `player_count` and `latest_night`."""
    days = RatedSeat.objects.filter(club=OuterRef("pk")).order_by("-played_on").values("played_on")
    return clubs.annotate(
        # Every play has one winner, so the stored tallies count plays without reading them.
        play_count=_per_club(TurnTally.objects.filter(winner=True), Sum("seats")),
        friendly_count=_per_club(Play.objects.filter(rated=False), Count("*")),
        player_count=_per_club(Player.objects.regulars(), Count("*")),
        latest_night=Subquery(days[:1]),
    )


def _per_club(rows: QuerySet[Any], total: Any) -> Coalesce:
    own = rows.filter(club=OuterRef("pk")).order_by().values("club")
    return Coalesce(Subquery(own.annotate(total=total).values("total")), 0)
