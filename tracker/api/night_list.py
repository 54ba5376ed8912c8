from datetime import date
from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers

from tracker.api.nights import NightScoreSerializer
from tracker.api.paging import PageQuery, next_url
from tracker.api.parsing import validated
from tracker.api.statistics_view import StatisticsView
from tracker.rankings.filters import Selection
from tracker.rankings.statistics.night_list import latest_days, nights_on
from tracker.web.paging import bad_cursor


class NightWinnerSerializer(NightScoreSerializer):
    player = serializers.IntegerField()


class NightSerializer(serializers.Serializer):
    played_on = serializers.DateField()
    plays = serializers.IntegerField()
    player_count = serializers.IntegerField(help_text="How many regulars played.")
    guest_count = serializers.IntegerField(help_text="Guests of one name count as one.")
    winners = NightWinnerSerializer(many=True, help_text="Empty if only guests won the night.")
    guest_winners = NightScoreSerializer(many=True)


class NightListSerializer(serializers.Serializer):
    results = NightSerializer(many=True)
    next = serializers.CharField(allow_null=True)


@extend_schema_view(
    get=extend_schema(operation_id="nights_list", parameters=[PageQuery], filters=True)
)
class NightList(StatisticsView):
    """The dates with plays that count, newest first, and who won each night."""

    serializer_class = NightListSerializer

    def answer(self, selection: Selection) -> Any:
        query = validated(PageQuery(data=self.request.query_params))
        size = query["page_size"]
        days = latest_days(selection, size + 1, _day_of(query.get("cursor")))
        document = {
            "results": nights_on(selection, days[:size]),
            "next": next_url(self.request, days[size - 1] if days[size:] else None),
        }
        return NightListSerializer(document).data


def _day_of(cursor: str | None) -> date | None:
    try:
        return date.fromisoformat(cursor) if cursor else None
    except ValueError:
        raise bad_cursor() from None
