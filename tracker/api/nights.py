from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import serializers

from tracker.api.records import AwardSerializer
from tracker.api.statistics_view import StatisticsView
from tracker.rankings.filters import Selection
from tracker.rankings.statistics.nights import Recap, recap


class NightScoreSerializer(serializers.Serializer):
    name = serializers.CharField()
    plays = serializers.IntegerField()
    wins = serializers.IntegerField()
    wins_above_expected = serializers.FloatField()


class NightRowSerializer(NightScoreSerializer):
    player = serializers.IntegerField()
    rating = serializers.FloatField(help_text="At the end of the night.")
    rating_change = serializers.FloatField()


class RecordSerializer(serializers.Serializer):
    kind = serializers.CharField()
    player = serializers.IntegerField()
    text = serializers.CharField()


class RecapSerializer(serializers.Serializer):
    played_on = serializers.DateField()
    plays = serializers.IntegerField()
    hidden_plays = serializers.IntegerField(help_text="Those that the filters leave out.")
    friendlies = serializers.IntegerField(help_text="Not among `plays`, nor in any figure.")
    headline = serializers.CharField()
    winners = NightRowSerializer(many=True, help_text="Empty if only guests won the night.")
    guest_winners = NightScoreSerializer(many=True)
    players = NightRowSerializer(many=True, source="rows")
    guests = NightScoreSerializer(many=True, help_text="Guests of one name count as one.")
    records = RecordSerializer(many=True)
    trophies = AwardSerializer(many=True)
    text = serializers.SerializerMethodField(help_text="To paste into a group chat.")

    def get_text(self, night: Recap) -> str:
        return night.chat_text(self.context["request"])


_DAY = OpenApiParameter("day", OpenApiTypes.DATE, "path")


@extend_schema_view(get=extend_schema(parameters=[_DAY], filters=True))
class NightView(StatisticsView):
    """One date: who won the night, the rating moves and the records broken."""

    serializer_class = RecapSerializer

    def answer(self, selection: Selection) -> Any:
        night = recap(selection, self.kwargs["day"])
        return RecapSerializer(night, context={"request": self.request}).data
