from rest_framework import serializers, viewsets

from tracker.api.throttling import ThrottledView
from tracker.plays.models import Variant


class VariantSerializer(serializers.Serializer):
    slug = serializers.CharField()
    name = serializers.CharField()
    description = serializers.CharField(source="rules.description")
    min_players = serializers.IntegerField(source="rules.min_players")
    max_players = serializers.IntegerField(source="rules.max_players")
    columns_to_win = serializers.IntegerField(source="rules.target")


class VariantViewSet(ThrottledView, viewsets.ReadOnlyModelViewSet):
    """The ways to play."""

    queryset = Variant.objects.order_by("order")
    serializer_class = VariantSerializer
    lookup_value_converter = "slug"
