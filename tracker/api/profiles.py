from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, serializers

from tracker.api.club_view import ClubView
from tracker.api.columns import RateSerializer
from tracker.api.head_to_head import MeetingSerializer
from tracker.api.leaderboard import RatedPlayerSerializer, ScoreSerializer
from tracker.api.statistics_view import StatisticsView
from tracker.rankings.filters import Selection
from tracker.rankings.models import RatedSeat
from tracker.rankings.statistics.profiles import profile


class ProfileSerializer(RatedPlayerSerializer, ScoreSerializer):
    peak_rating = serializers.FloatField()
    streak = serializers.IntegerField(
        source="progress.streak", help_text="Wins in a row, or losses in a row if negative."
    )
    best_streak = serializers.IntegerField(source="progress.best_streak")
    places = serializers.DictField(source="place_rates", child=RateSerializer())
    columns = serializers.DictField(source="column_rates", child=RateSerializer())
    best_matchups = MeetingSerializer(many=True)
    worst_matchups = MeetingSerializer(many=True)


class RatingSerializer(serializers.Serializer):
    number = serializers.IntegerField(help_text="1 for the player's first play.")
    play = serializers.IntegerField(source="play_id")
    played_on = serializers.DateField()
    winner = serializers.BooleanField()
    win_chance = serializers.FloatField()
    rating_change = serializers.FloatField()
    rating = serializers.FloatField(help_text="After the play.")
    deviation = serializers.FloatField()


@extend_schema_view(get=extend_schema(filters=True))
class ProfileView(StatisticsView):
    """A player's totals, streaks, places, columns and match-ups."""

    serializer_class = ProfileSerializer

    def answer(self, selection: Selection) -> Any:
        player = get_object_or_404(self.club.players, pk=self.kwargs["pk"])
        return ProfileSerializer(profile(selection, player)).data


class RatingList(ClubView, generics.ListAPIView):
    """A player's rating after each play, oldest first."""

    shows_ratings = True
    queryset = RatedSeat.objects.none()
    serializer_class = RatingSerializer
    filterset_class = Selection

    def get_queryset(self) -> QuerySet[RatedSeat]:
        player = get_object_or_404(self.club.players, pk=self.kwargs["pk"])
        return player.rated_seats.order_by("number")
