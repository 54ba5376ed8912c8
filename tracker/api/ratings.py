from django.db.models import BigIntegerField, ExpressionWrapper, F, QuerySet
from rest_framework import generics, serializers

from tracker.api.club_view import ClubView
from tracker.api.profiles import RatingSerializer
from tracker.rankings.filters import Selection
from tracker.rankings.models import RatedSeat


class ClubRatingSerializer(RatingSerializer):
    player = serializers.IntegerField(source="player_id")
    name = serializers.CharField()


class ClubRatingList(ClubView, generics.ListAPIView):
    """Every regular player's rating after each play, oldest first."""

    shows_ratings = True
    serializer_class = ClubRatingSerializer
    filterset_class = Selection

    def get_queryset(self) -> QuerySet[RatedSeat]:
        # A cursor goes by the player, since a seat gets a new id when its play is corrected.
        seated = ExpressionWrapper(F("player"), BigIntegerField())
        seats = self.club.rated_seats.filter(is_guest=False)
        named = seats.annotate(seated=seated, name=F("player__name"))
        return named.order_by("played_on", "position", "seated")
