from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tracker.api.throttling import ThrottledView
from tracker.live.odds import read_odds


class OddsSerializer(serializers.Serializer):
    columns = serializers.ListField(child=serializers.IntegerField())
    rolls = serializers.IntegerField(help_text="How many rolls make at least one of the columns.")
    total = serializers.IntegerField(help_text="All rolls: 1,296.")
    chance = serializers.FloatField()
    bust_chance = serializers.FloatField()


_COLUMNS = OpenApiParameter("columns", str, required=True, description="Such as `6,7,8`.")


class OddsView(ThrottledView):
    """The exact chance that a roll makes one of up to three columns."""

    @extend_schema(parameters=[_COLUMNS], responses=OddsSerializer)
    def get(self, request: Request, **kwargs: Any) -> Response:
        return Response(OddsSerializer(read_odds(request.query_params.getlist("columns"))).data)
