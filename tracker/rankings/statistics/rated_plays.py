"""Plays whose seats carry `win_chance` and `rating_change`."""

from django.db.models import F, FilteredRelation, Prefetch, Q, QuerySet

from tracker.plays.models import Play, Seat


def with_rated_seats(plays: QuerySet[Play]) -> QuerySet[Play]:
    own = FilteredRelation("play__rated_seats", condition=Q(play__rated_seats__player=F("player")))
    seats = Seat.objects.select_related("player").alias(rated=own)
    rated = seats.annotate(
        win_chance=F("rated__win_chance"), rating_change=F("rated__rating_change")
    )
    return plays.prefetch_related(Prefetch("seats", rated))
