from typing import Any

from django.templatetags.static import static
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from tracker.api.merged import find_player
from tracker.api.statistics_view import StatisticsView
from tracker.rankings.filters import ClubFilterSet
from tracker.rankings.statistics.awards import earned_by, holders
from tracker.rankings.statistics.club_records import club_records, season_champions
from tracker.tournaments.champions import champions_of


class TrophySerializer(serializers.Serializer):
    trophy = serializers.CharField(source="slug", help_text="Never changes. More may be added.")
    title = serializers.CharField(source="trophy.name")
    description = serializers.CharField(source="trophy.description")
    badge = serializers.SerializerMethodField(help_text="An SVG. The address lasts for a release.")

    @extend_schema_field(OpenApiTypes.URI)
    def get_badge(self, row: Any) -> str:
        return str(self.context["request"].build_absolute_uri(static(row.trophy.badge)))


class FeatSerializer(serializers.Serializer):
    player = serializers.IntegerField()
    name = serializers.CharField()
    play = serializers.IntegerField(help_text="The play that earned it.")
    played_on = serializers.DateField()


class AwardSerializer(TrophySerializer, FeatSerializer):
    pass


class AwardListSerializer(serializers.Serializer):
    results = AwardSerializer(many=True)
    next = serializers.URLField(allow_null=True, help_text="Always null: they fit on one page.")


class HoldersSerializer(TrophySerializer):
    holders = serializers.IntegerField(source="total")
    first_holders = FeatSerializer(source="first", many=True)


class BestSerializer(FeatSerializer):
    rank = serializers.IntegerField(help_text="Shared by figures that round to the same.")


class StreakSerializer(BestSerializer):
    wins = serializers.IntegerField(source="value")


class PeakSerializer(BestSerializer):
    rating = serializers.FloatField(source="value")


class UpsetSerializer(BestSerializer):
    win_chance = serializers.FloatField(source="value")


class ChampionSerializer(serializers.Serializer):
    player = serializers.IntegerField()
    name = serializers.CharField()


class SeasonTitleSerializer(serializers.Serializer):
    season = serializers.IntegerField(source="pk")
    name = serializers.CharField()
    ends_on = serializers.DateField()
    champions = ChampionSerializer(many=True)


class EntrantChampionSerializer(serializers.Serializer):
    player = serializers.IntegerField(source="pk")
    name = serializers.CharField()


class TournamentTitleSerializer(serializers.Serializer):
    tournament = serializers.IntegerField(source="tournament.pk")
    name = serializers.CharField(source="tournament.name")
    ended_on = serializers.DateField(source="date")
    play = serializers.IntegerField(source="play.pk", allow_null=True, help_text="The final.")
    champions = EntrantChampionSerializer(source="players", many=True)


class ClubRecordsSerializer(serializers.Serializer):
    longest_streak = StreakSerializer(many=True)
    highest_rating = PeakSerializer(many=True)
    biggest_upset = UpsetSerializer(many=True)
    season_champions = SeasonTitleSerializer(many=True, help_text="Of the latest 24 to end.")
    tournament_champions = TournamentTitleSerializer(many=True, help_text="Latest first.")
    trophies = HoldersSerializer(many=True)


class ClubRecordsView(StatisticsView):
    """The best three of each record, the champions, and who holds each trophy."""

    serializer_class = ClubRecordsSerializer
    filterset_class = ClubFilterSet

    def answer(self, selection: ClubFilterSet) -> Any:
        club = self.club
        honours = {
            "season_champions": season_champions(club),
            "tournament_champions": champions_of(club),
            "trophies": holders(club),
        }
        return self.get_serializer(club_records(club)._asdict() | honours).data


class PlayerTrophiesView(StatisticsView):
    """The trophies that a player holds, in the order earned."""

    serializer_class = AwardListSerializer
    filterset_class = ClubFilterSet

    def answer(self, selection: ClubFilterSet) -> Any:
        player = find_player(self.club, self.kwargs["pk"])
        return self.get_serializer({"results": earned_by(player), "next": None}).data
