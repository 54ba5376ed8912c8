from collections.abc import Sequence
from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field, extend_schema_view
from rest_framework import serializers

from tracker.api.paging import PageQuery, slice_of
from tracker.api.statistics_view import StatisticsView
from tracker.clubs.models import Measure
from tracker.rankings.filters import LeaderboardFilter
from tracker.rankings.leaderboard import Row, Table, table_of
from tracker.rankings.rating.updating import is_behind
from tracker.rankings.statistics.recent_form import recent_form
from tracker.reviews.careers import ENOUGH_GAMES, Accuracy, accuracies


class ScoreSerializer(serializers.Serializer):
    plays = serializers.IntegerField()
    wins = serializers.IntegerField()
    losses = serializers.IntegerField()
    win_rate = serializers.FloatField(allow_null=True)
    expected_wins = serializers.FloatField(help_text="The sum of 1/players.")
    wins_above_expected = serializers.FloatField()
    average_place = serializers.FloatField(allow_null=True)
    average_columns = serializers.FloatField(allow_null=True)


class RatedPlayerSerializer(serializers.Serializer):
    player = serializers.IntegerField()
    name = serializers.CharField()
    rating = serializers.FloatField(help_text="At the end of the period.")
    deviation = serializers.FloatField()
    provisional = serializers.BooleanField()


class RowSerializer(RatedPlayerSerializer, ScoreSerializer):
    rank = serializers.IntegerField()
    movement = serializers.IntegerField(
        allow_null=True,
        help_text="Places gained since before the latest night. Null for a new entry. "
        "By rating, it is 0 while provisional, and null on the night of the fifth play.",
    )
    retired = serializers.BooleanField()
    form = serializers.SerializerMethodField(help_text="The last five plays, oldest first.")
    accuracy = serializers.SerializerMethodField(
        help_text=f"From 0 to 100. Null with fewer than {ENOUGH_GAMES} reviewed games."
    )
    reviewed_games = serializers.SerializerMethodField()

    def get_accuracy(self, row: Row) -> float | None:
        return self._accuracy(row).value

    def get_reviewed_games(self, row: Row) -> int:
        return self._accuracy(row).games

    def _accuracy(self, row: Row) -> Accuracy:
        accuracy: Accuracy = self.context["accuracies"].get(row.player, Accuracy())
        return accuracy

    @extend_schema_field(serializers.ListField(child=serializers.ChoiceField(["win", "loss"])))
    def get_form(self, row: Row) -> list[str]:
        return ["win" if won else "loss" for won in self.context["form"].get(row.player, [])]


class LeaderboardSerializer(serializers.Serializer):
    ranked_by = serializers.ChoiceField(Measure.choices)
    latest_night = serializers.DateField(allow_null=True)
    too_close_to_call = serializers.ListField(
        child=serializers.IntegerField(), help_text="The players who may each be the best."
    )
    updating = serializers.BooleanField(
        help_text="True while these are the standings from before a change."
    )
    results = RowSerializer(many=True)
    next = serializers.CharField(allow_null=True)


def leaderboard_document(
    selection: LeaderboardFilter, board: Table, rows: Sequence[Row], next_page: str | None
) -> Any:
    document = {
        "ranked_by": board.ranked_by,
        "latest_night": board.latest_night,
        "updating": is_behind(selection.club),
        "too_close_to_call": board.too_close_to_call.players,
        "results": rows,
        "next": next_page,
    }
    form = recent_form(selection, [row.player for row in rows])
    context = {"form": form, "accuracies": accuracies(selection)}
    return LeaderboardSerializer(document, context=context).data


@extend_schema_view(get=extend_schema(parameters=[PageQuery], filters=True))
class LeaderboardView(StatisticsView):
    """The players by rank. Filters choose the plays that are counted."""

    filterset_class = LeaderboardFilter
    serializer_class = LeaderboardSerializer

    def answer(self, selection: LeaderboardFilter) -> Any:
        board = table_of(selection)
        return leaderboard_document(selection, board, *slice_of(self.request, board.rows))
