from dataclasses import fields
from typing import Any

import django_filters as filters
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from games.logbook import ENTRY_TYPES, Entry, read_entry
from games.position import Phase
from games.variants import STANDARD, VARIANTS
from tracker.api.club_view import ClubView
from tracker.api.parsing import StrictSerializer, validated
from tracker.api.permissions import author
from tracker.clubs.text import refusal
from tracker.live import scoring
from tracker.live.models import LiveEvent, LiveGame, Mode, Status
from tracker.live.scene import Scene
from tracker.plays.drafts import SeatDraft
from tracker.plays.tables import find_table


def _numbers(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.IntegerField(), **options)


def _heights(**options: Any) -> serializers.DictField:
    return serializers.DictField(
        child=serializers.IntegerField(), help_text="Column → height.", **options
    )


@extend_schema_field(
    {
        "oneOf": [
            {"type": "string"},
            {"type": "integer"},
            {
                "type": "object",
                "properties": {"name": {"type": "string"}, "guest": {"type": "boolean"}},
            },
        ]
    }
)
class SeatField(serializers.Field):
    """A name, a player's id, or an object that can mark a guest."""

    def to_internal_value(self, data: Any) -> SeatDraft:
        match data:
            case str():
                return SeatDraft(data)
            case int() if not isinstance(data, bool):
                return SeatDraft(player=data)
        return SeatDraft(**validated(NamedSeatSerializer(data=data)))


class NamedSeatSerializer(StrictSerializer):
    name = serializers.CharField(required=False)
    guest = serializers.BooleanField(required=False)


class StartSerializer(StrictSerializer):
    players = serializers.ListField(child=SeatField(), max_length=50, help_text="In turn order.")
    variant = serializers.ChoiceField(list(VARIANTS), default=STANDARD.slug)
    mode = serializers.ChoiceField(Mode.choices, default=Mode.TABLE)
    rated = serializers.BooleanField(default=True, help_text="False for a friendly.")
    table = serializers.IntegerField(
        required=False, allow_null=True, help_text="The tournament table that it is to settle."
    )
    hide_odds = serializers.BooleanField(default=False, help_text="On the game's page.")
    hide_sums = serializers.BooleanField(default=False, help_text="On the game's page.")


class EventSerializer(StrictSerializer):
    not_in_every_reply = ("dice", "columns", "seat")

    version = serializers.IntegerField(help_text="The version that the event answers.")
    type = serializers.ChoiceField(list(ENTRY_TYPES))
    dice = _numbers(required=False, max_length=50, help_text="For a roll, unless the app rolls.")
    columns = _numbers(required=False, max_length=50, help_text="For a move or a claim.")
    seat = serializers.IntegerField(required=False, help_text="For a claim; from 0.")

    def to_representation(self, event: LiveEvent) -> dict[str, Any]:
        return {"version": event.number, **event.content}

    def entry(self) -> Entry | scoring.AppRoll:
        record = {name: value for name, value in self.validated_data.items() if name != "version"}
        if record == {"type": "roll"}:
            return scoring.AppRoll()
        needed = {"type", *(field.name for field in fields(ENTRY_TYPES[record["type"]]))}
        for name in sorted(needed - record.keys()):
            raise refusal(name, "required", _("A %(type)s needs this field.") % record)
        for name in sorted(record.keys() - needed):
            raise refusal(name, "unknown_field", _("A %(type)s has no such field.") % record)
        return read_entry(record)


class ContenderSerializer(serializers.Serializer):
    name = serializers.CharField()
    banked = _heights()
    columns = _numbers()


class LuckSerializer(serializers.Serializer):
    rolls = serializers.IntegerField()
    busts = serializers.IntegerField()
    expected_busts = serializers.FloatField()
    longest_run = serializers.IntegerField(help_text="The most rolls survived in one turn.")
    most_lost = serializers.IntegerField(help_text="The most steps lost in one bust.")


class LiveGameSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="game.pk")
    version = serializers.IntegerField(source="game.version")
    variant = serializers.ChoiceField(list(VARIANTS), source="game.variant_id")
    mode = serializers.ChoiceField(Mode.choices)
    rated = serializers.BooleanField(source="game.is_rated")
    table = serializers.IntegerField(source="game.table", allow_null=True)
    status = serializers.ChoiceField(Status.choices, source="game.status")
    played_on = serializers.DateField(source="game.played_on")
    seat = serializers.IntegerField(source="position.seat", help_text="Whose turn, from 0.")
    phase = serializers.ChoiceField([phase.value for phase in Phase])
    dice = _numbers(
        source="position.dice", allow_null=True, help_text="Waiting for a move, or just gone bust."
    )
    moves = serializers.ListField(source="position.moves", child=_numbers())
    climbers = _heights(source="position.climbers")
    players = ContenderSerializer(many=True)
    bust_chance = serializers.FloatField(
        allow_null=True, help_text="Null unless a roll can follow."
    )
    steps_at_stake = serializers.IntegerField(source="position.steps_at_stake")
    can_stop = serializers.BooleanField(source="position.can_stop")
    stopping_wins = serializers.BooleanField(source="position.stopping_wins")
    luck = serializers.SerializerMethodField(help_text="By seat.")
    play = serializers.SerializerMethodField(help_text="The recorded play, once over.")
    winner = serializers.CharField(
        source="verdict.winner", allow_null=True, help_text="The name of that play's winner."
    )
    corrected = serializers.BooleanField(
        source="verdict.was_corrected", help_text="Whether the play now differs from the board."
    )

    def to_representation(self, game: LiveGame) -> Any:
        return super().to_representation(Scene(game, game.bookmark().book))

    @extend_schema_field(LuckSerializer(many=True))
    def get_luck(self, scene: Scene) -> Any:
        return LuckSerializer(scene.game.bookmark().luck, many=True).data

    def get_play(self, scene: Scene) -> int | None:
        return scene.game.play_id if scene.game.result else None


class LiveFilter(filters.FilterSet):
    status = filters.ChoiceFilter(choices=Status.choices)


class LiveViewSet(
    ClubView,
    mixins.ListModelMixin,
    mixins.RetrieveModelMixin,
    mixins.DestroyModelMixin,
    viewsets.GenericViewSet,
):
    """Games scored as they are played, newest first. DELETE abandons one."""

    serializer_class = LiveGameSerializer
    filterset_class = LiveFilter

    def get_queryset(self) -> QuerySet[LiveGame]:
        games = self.club.live_games.with_bookmarks().prefetch_related("play__seats__player")
        return games.order_by("-id")

    @extend_schema(request=StartSerializer, responses={201: LiveGameSerializer})
    def create(self, request: Request, **kwargs: Any) -> Response:
        sent = validated(StartSerializer(data=request.data))
        if "variant" not in request.data and (table := find_table(self.club, sent.get("table"))):
            sent["variant"] = table.variant
        game = scoring.start_game(self.club, sent.pop("players"), user=author(request), **sent)
        location = reverse("api-live-detail", args=[self.club.slug, game.pk])
        return Response(self.get_serializer(game).data, 201, headers={"Location": location})

    def perform_destroy(self, instance: LiveGame) -> None:
        scoring.set_abandoned(instance, True, author(self.request))

    @extend_schema(responses=EventSerializer(many=True))
    @action(detail=True, filterset_class=None)
    def events(self, request: Request, **kwargs: Any) -> Response:
        """The game's log, oldest first."""
        page = self.paginate_queryset(self._game().events.order_by("number"))
        return self.get_paginated_response(EventSerializer(page, many=True).data)

    @extend_schema(request=EventSerializer)
    @events.mapping.post
    def add_event(self, request: Request, **kwargs: Any) -> Response:
        """Add one event, and get the new state."""
        game, event = self._game(), EventSerializer(data=request.data)
        version = validated(event)["version"]
        game = scoring.enter(game, event.entry(), version, author(request))
        return Response(self.get_serializer(game).data)

    def _game(self) -> LiveGame:
        return get_object_or_404(self.club.live_games, pk=self.kwargs["pk"])
