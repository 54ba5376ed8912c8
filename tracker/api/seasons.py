from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers, viewsets

from tracker.api.club_view import ClubView
from tracker.api.leaderboard import RatedPlayerSerializer, ScoreSerializer
from tracker.api.parsing import StrictSerializer
from tracker.api.permissions import author
from tracker.clubs.models import Role
from tracker.rankings import seasons
from tracker.rankings.models import Season
from tracker.rankings.statistics.champions import with_leaders


class LeaderSerializer(RatedPlayerSerializer, ScoreSerializer):
    pass


class SeasonSerializer(StrictSerializer):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField()
    starts_on = serializers.DateField()
    ends_on = serializers.DateField(help_text="Inclusive.")
    finished = serializers.BooleanField(read_only=True)
    leaders = LeaderSerializer(
        many=True, read_only=True, help_text="The best of those who qualify for the title."
    )
    title_note = serializers.CharField(
        read_only=True, help_text="Why nobody leads, or why the leaders are not rank 1; or empty."
    )
    champions = LeaderSerializer(many=True, read_only=True, help_text="The leaders, once finished.")


class SeasonViewSet(ClubView, viewsets.ModelViewSet):
    """Named date ranges, which owners set. A season's table is the leaderboard with `season`."""

    shows_ratings = True
    serializer_class = SeasonSerializer
    write_role = Role.OWNER

    def get_queryset(self) -> QuerySet[Season]:
        return self.club.seasons.order_by("-starts_on", "-id")

    def paginate_queryset(self, queryset: Any) -> list[Any]:
        return with_leaders(self.club, super().paginate_queryset(queryset) or [])

    def get_object(self) -> Season:
        return with_leaders(self.club, [super().get_object()])[0]

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = Season(club=self.club)
        self.perform_update(serializer)

    def perform_update(self, serializer: Any) -> None:
        for name, value in serializer.validated_data.items():
            setattr(serializer.instance, name, value)
        with_leaders(self.club, [seasons.save_season(serializer.instance, author(self.request))])

    def perform_destroy(self, instance: Season) -> None:
        seasons.delete_season(instance, author(self.request))
