from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers

from tracker.api.paging import PageQuery, slice_of
from tracker.api.statistics_view import StatisticsView
from tracker.rankings.filters import RivalsFilter
from tracker.rankings.statistics import head_to_head


class MeetingSerializer(serializers.Serializer):
    player = serializers.IntegerField()
    name = serializers.CharField()
    opponent = serializers.IntegerField()
    opponent_name = serializers.CharField()
    plays = serializers.IntegerField(help_text="In which both sat.")
    wins = serializers.IntegerField()
    losses = serializers.IntegerField(help_text="Plays that the opponent won.")
    ahead = serializers.IntegerField(help_text="Plays with a better place than the opponent.")
    behind = serializers.IntegerField()
    level = serializers.IntegerField(help_text="Plays in which they are known to share a place.")
    order_unknown = serializers.IntegerField(help_text="Plays that both lost, with no places.")


class HeadToHeadSerializer(serializers.Serializer):
    results = MeetingSerializer(many=True)
    next = serializers.CharField(allow_null=True)


@extend_schema_view(get=extend_schema(parameters=[PageQuery], filters=True))
class HeadToHeadView(StatisticsView):
    """Two players; one against everyone; or, with neither, the twelve who have played most."""

    filterset_class = RivalsFilter
    serializer_class = HeadToHeadSerializer

    def answer(self, selection: RivalsFilter) -> Any:
        match selection.rivals:
            case [player, opponent]:
                meetings = [head_to_head.between(selection, player, opponent)]
            case [player]:
                meetings = head_to_head.against_everyone(selection, player)
            case _:
                meetings = list(head_to_head.grid(selection).meetings.values())
        rows, next_page = slice_of(self.request, meetings)
        return HeadToHeadSerializer({"results": rows, "next": next_page}).data
