from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_field, extend_schema_view
from rest_framework import generics, serializers

from tracker.api.club_view import ClubView
from tracker.api.columns import RateSerializer
from tracker.api.head_to_head import MeetingSerializer
from tracker.api.leaderboard import RatedPlayerSerializer, ScoreSerializer
from tracker.api.merged import find_player
from tracker.api.reviews import CareerSerializer
from tracker.api.statistics_view import StatisticsView
from tracker.clubs.models import Measure
from tracker.rankings.filters import LeaderboardFilter, Selection
from tracker.rankings.leaderboard import table_of
from tracker.rankings.models import RatedSeat
from tracker.rankings.statistics.placing import Placing, placing
from tracker.rankings.statistics.profiles import Profile, profile
from tracker.reviews.careers import career_of


class ProfileSerializer(RatedPlayerSerializer, ScoreSerializer):
    rank = serializers.SerializerMethodField(
        help_text="On the leaderboard with the same filters. Null for a player who is not on it."
    )
    ranked_players = serializers.SerializerMethodField(help_text="How many are on it.")
    ranked_by = serializers.SerializerMethodField()
    peak_rating = serializers.FloatField()
    streak = serializers.IntegerField(
        source="progress.streak", help_text="Wins in a row, or losses in a row if negative."
    )
    best_streak = serializers.IntegerField(source="progress.best_streak")
    places = serializers.DictField(source="place_rates", child=RateSerializer())
    columns = serializers.DictField(source="column_rates", child=RateSerializer())
    best_matchups = MeetingSerializer(many=True)
    worst_matchups = MeetingSerializer(many=True)
    reviews = serializers.SerializerMethodField(help_text="Null without a reviewed game.")

    def get_rank(self, profile: Profile) -> int | None:
        place: Placing | None = self.context["placing"]
        return place.row.rank if place else None

    def get_ranked_players(self, profile: Profile) -> int:
        return len(self.context["table"].rows)

    @extend_schema_field(serializers.ChoiceField(Measure.choices))
    def get_ranked_by(self, profile: Profile) -> Any:
        return self.context["table"].ranked_by

    @extend_schema_field(CareerSerializer(allow_null=True))
    def get_reviews(self, profile: Profile) -> Any:
        career = self.context["career"]
        return CareerSerializer(career).data if career else None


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
    """A player's rank, totals, streaks, places, columns and match-ups."""

    serializer_class = ProfileSerializer

    def answer(self, selection: Selection) -> Any:
        player = find_player(self.club, self.kwargs["pk"])
        asked = {name: selection.data.get(name) for name in selection.filters}
        table = table_of(LeaderboardFilter(asked, club=self.club))
        context: dict[str, Any] = {"table": table, "placing": placing(table, player)}
        context["career"] = career_of(selection, player)
        return ProfileSerializer(profile(selection, player), context=context).data


class RatingList(ClubView, generics.ListAPIView):
    """A player's rating after each play, oldest first."""

    shows_ratings = True
    queryset = RatedSeat.objects.none()
    serializer_class = RatingSerializer
    filterset_class = Selection

    def get_queryset(self) -> QuerySet[RatedSeat]:
        player = find_player(self.club, self.kwargs["pk"])
        return player.rated_seats.order_by("number")
