from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers

from tracker.api.statistics_view import StatisticsView
from tracker.rankings.filters import ColumnsFilter
from tracker.rankings.statistics.columns import column_statistics


class RateSerializer(serializers.Serializer):
    times = serializers.IntegerField()
    plays = serializers.IntegerField(help_text="How many plays the rate rests on.")
    rate = serializers.FloatField(allow_null=True)
    small_sample = serializers.BooleanField()


class ColumnSerializer(serializers.Serializer):
    column = serializers.IntegerField()
    claimed = RateSerializer()
    claimer_won = RateSerializer()
    by_average_player = RateSerializer()
    by_player = RateSerializer(allow_null=True, help_text="Null unless `player` is given.")


class WinningSetSerializer(serializers.Serializer):
    columns = serializers.ListField(child=serializers.IntegerField())
    share = RateSerializer()


class TurnSerializer(serializers.Serializer):
    player_count = serializers.IntegerField()
    turn_order = serializers.IntegerField()
    won = RateSerializer()


class ColumnStatisticsSerializer(serializers.Serializer):
    plays = serializers.IntegerField()
    plays_with_columns = serializers.IntegerField(help_text="With every player's columns listed.")
    plays_without_columns = serializers.IntegerField()
    plays_with_turn_order = serializers.IntegerField()
    plays_without_turn_order = serializers.IntegerField()
    columns = ColumnSerializer(many=True)
    winning_sets = WinningSetSerializer(many=True)
    turn_order = TurnSerializer(many=True)


@extend_schema_view(get=extend_schema(filters=True))
class ColumnsView(StatisticsView):
    """How often each column is claimed and wins, and the win rate by turn order."""

    filterset_class = ColumnsFilter
    serializer_class = ColumnStatisticsSerializer

    def answer(self, selection: ColumnsFilter) -> Any:
        return ColumnStatisticsSerializer(column_statistics(selection)).data
