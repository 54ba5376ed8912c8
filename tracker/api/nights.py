from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import serializers

from tracker.api.statistics_view import StatisticsView
from tracker.rankings.filters import Selection
from tracker.rankings.nights import recap


class NightRowSerializer(serializers.Serializer):
    player = serializers.IntegerField()
    name = serializers.CharField()
    plays = serializers.IntegerField()
    wins = serializers.IntegerField()
    wins_above_expected = serializers.FloatField()
    rating = serializers.FloatField()
    rating_change = serializers.FloatField()


class RecordSerializer(serializers.Serializer):
    kind = serializers.CharField()
    player = serializers.IntegerField()
    text = serializers.CharField()


class RecapSerializer(serializers.Serializer):
    played_on = serializers.DateField()
    plays = serializers.IntegerField()
    winners = NightRowSerializer(many=True)
    players = NightRowSerializer(many=True, source="rows")
    records = RecordSerializer(many=True)
    text = serializers.CharField(help_text="To paste into a group chat.")


_DAY = OpenApiParameter("day", OpenApiTypes.DATE, "path")


@extend_schema_view(get=extend_schema(parameters=[_DAY], filters=True))
class NightView(StatisticsView):
    """One date: who won the night, the rating moves and the records broken."""

    serializer_class = RecapSerializer

    def answer(self, selection: Selection) -> Any:
        return RecapSerializer(recap(selection, self.kwargs["day"])).data
