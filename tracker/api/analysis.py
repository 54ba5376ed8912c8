from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import Throttled
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from games.engine.findings import Choice, write_choice
from games.variants import STANDARD, VARIANTS
from tracker.api.parsing import StrictSerializer, validated
from tracker.api.throttling import ThrottledView
from tracker.environment import RateLimit
from tracker.reviews.positions import Standing, analyse_position, read_position
from tracker.security.rates import seconds_to_wait

ANALYSIS_RATE = RateLimit(120, 60)
"""For each account, on top of the API's own limit, since one position can take a core a while."""

_LONGEST_LIST = 50


def _heights() -> serializers.DictField:
    return serializers.DictField(
        child=serializers.IntegerField(), default=dict, help_text="Column → height."
    )


def _numbers(**options: Any) -> serializers.ListField:
    return serializers.ListField(
        child=serializers.IntegerField(), max_length=_LONGEST_LIST, **options
    )


class PiecesSerializer(StrictSerializer):
    name = serializers.CharField(
        required=False, help_text="Ignored, so that a live game's `players` can be sent as it is."
    )
    banked = _heights()
    columns = _numbers(default=list, help_text="Those claimed.")


class PositionSerializer(StrictSerializer):
    variant = serializers.ChoiceField(list(VARIANTS), default=STANDARD.slug)
    seat = serializers.IntegerField(default=0, help_text="Whose turn, from 0.")
    climbers = _heights()
    dice = _numbers(default=None, allow_null=True, help_text="A roll that waits for a move.")
    players = serializers.ListField(
        child=PiecesSerializer(), max_length=_LONGEST_LIST, help_text="In turn order."
    )


@extend_schema_field(
    {
        "type": "object",
        "required": ["type"],
        "properties": {
            "type": {"type": "string", "pattern": "^(roll|move|stop)$"},
            "columns": {"type": "array", "items": {"type": "integer"}},
        },
    }
)
class ChoiceEventField(serializers.Field):
    def to_representation(self, choice: Choice) -> dict[str, Any]:
        return write_choice(choice)


class OptionSerializer(serializers.Serializer):
    event = ChoiceEventField(help_text="As a live game takes it.")
    win_chance = serializers.FloatField(help_text="The mover's, with the best play from there.")


class AnalysisSerializer(serializers.Serializer):
    win_chances = serializers.ListField(child=serializers.FloatField(), help_text="By seat.")
    options = OptionSerializer(many=True, help_text="Best first. None for a bust.")


class AnalysisView(ThrottledView):
    """Everyone's chance to win from a position, and what each option is worth."""

    permission_classes = [IsAuthenticated]  # it writes nothing, so a read-only token may ask

    def check_throttles(self, request: Request) -> None:
        caller = f"analyst {request.user.pk}"
        if settings.API_RATE and (wait := seconds_to_wait(caller, ANALYSIS_RATE)):
            detail = _("The limit is %(requests)d analyses in %(seconds)d seconds.")
            raise Throttled(wait, detail % ANALYSIS_RATE._asdict())

    @extend_schema(request=PositionSerializer, responses=AnalysisSerializer)
    def post(self, request: Request, **kwargs: Any) -> Response:
        sent = validated(PositionSerializer(data=request.data))
        position = read_position(
            VARIANTS[sent["variant"]],
            [Standing(player["banked"], player["columns"]) for player in sent["players"]],
            sent["seat"],
            sent["climbers"],
            None if sent["dice"] is None else tuple(sent["dice"]),
        )
        return Response(AnalysisSerializer(analyse_position(position)).data)
