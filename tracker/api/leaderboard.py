from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tracker.api.club_view import ClubView
from tracker.rankings.filters import Selection
from tracker.rankings.leaderboard import leaderboard


class RowSerializer(serializers.Serializer):
    rank = serializers.IntegerField()
    player = serializers.IntegerField()
    name = serializers.CharField()
    plays = serializers.IntegerField()
    wins = serializers.IntegerField()
    losses = serializers.IntegerField()
    win_rate = serializers.FloatField()
    expected_wins = serializers.FloatField()
    average_columns = serializers.FloatField(allow_null=True)


class LeaderboardView(ClubView):
    serializer_class = RowSerializer

    def get(self, request: Request, **kwargs: Any) -> Response:
        selection = Selection(request.query_params, self.club.plays.all(), club=self.club)
        if not selection.is_valid():
            raise serializers.ValidationError(selection.errors)
        board = leaderboard(selection)
        rows = RowSerializer(board.rows, many=True).data
        return Response({"ranked_by": board.ranked_by, "results": rows, "next": None})
