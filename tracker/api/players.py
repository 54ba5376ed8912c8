from typing import Any

import django_filters as filters
from django.db.models import QuerySet
from django.http import Http404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from tracker.api.club_view import ClubView
from tracker.api.merged import refuse_if_merged
from tracker.api.parsing import StrictSerializer, validated
from tracker.api.permissions import author
from tracker.clubs.models import Player, Role
from tracker.clubs.text import name_key, refusal, spelling_key
from tracker.plays import players
from tracker.plays.privacy import for_strangers
from tracker.rankings.filters import FlagFilter


class PlayerSerializer(StrictSerializer):
    not_in_every_reply = ("account",)

    id = serializers.IntegerField(read_only=True)
    uuid = serializers.UUIDField(read_only=True)
    name = serializers.CharField(help_text="At most 60 characters.")
    guest = serializers.BooleanField(source="is_guest", read_only=True)
    retired = serializers.BooleanField(source="is_retired", required=False)
    account = serializers.CharField(
        required=False,
        allow_null=True,
        help_text="The linked member's username. Members see it; owners set it.",
    )

    def to_representation(self, player: Player) -> dict[str, Any]:
        data: dict[str, Any] = super().to_representation(player)
        if not self.context["access"].is_member:
            return for_strangers("player", data)
        return data | {"account": player.user.username if player.user else None}

    def validate_account(self, username: str | None) -> Any:
        access = self.context["access"]
        member = access.club.memberships.filter(user__username=username).first()
        if username and not member:
            raise serializers.ValidationError(_("No member has that username."))
        account = member.user if member else None
        if account != getattr(self.instance, "user", None):
            access.require(Role.OWNER)
        return account


class MergeSerializer(StrictSerializer):
    into = serializers.IntegerField()


class PlayerFilter(filters.FilterSet):
    name = filters.CharFilter(
        method="by_name", label="The whole name, in any case and with any apostrophe."
    )
    retired = FlagFilter("is_retired")
    guest = FlagFilter("is_guest", label="Guests are listed only when this is true.")

    def by_name(self, queryset: QuerySet[Player], field: str, name: str) -> QuerySet[Player]:
        namesakes = queryset.filter(name_key=name_key(name))
        # Between regulars whom only an apostrophe tells apart, an exact spelling picks.
        exact = namesakes.filter(spelling_key=spelling_key(name))
        return exact if exact.filter(is_guest=False).exists() else namesakes


class PlayerViewSet(ClubView, viewsets.ModelViewSet):
    """The club's players. One with plays cannot be deleted: retire or anonymise them."""

    serializer_class = PlayerSerializer
    filterset_class = PlayerFilter
    roles = dict.fromkeys(["destroy", "merge", "anonymise"], Role.OWNER)

    def get_queryset(self) -> QuerySet[Player]:
        if self.action == "anonymise":
            return Player.with_removed.filter(club=self.club, merged_into=None)
        everyone = self.club.players.select_related("user").order_by("id")
        if self.action == "list" and not self.request.query_params.get("guest"):
            return everyone.filter(is_guest=False)
        return everyone

    def get_object(self) -> Any:
        try:
            return super().get_object()
        except Http404:
            refuse_if_merged(self.club, self.kwargs["pk"])
            raise

    def perform_create(self, serializer: serializers.BaseSerializer) -> None:
        fields = serializer.validated_data
        serializer.instance = players.add_player(self.club, author(self.request), **fields)

    def perform_update(self, serializer: Any) -> None:
        player, fields = serializer.instance, serializer.validated_data
        serializer.instance = players.update_player(player, author(self.request), **fields)

    def perform_destroy(self, instance: Player) -> None:
        players.delete_player(instance, author(self.request))

    @extend_schema(request=MergeSerializer)
    @action(detail=True, methods=["post"])
    def merge(self, request: Request, **kwargs: Any) -> Response:
        """Give this player's plays to another, and remove this one. Returns the other."""
        player, wanted = self.get_object(), validated(MergeSerializer(data=request.data))["into"]
        into = self.club.players.filter(pk=wanted).first()
        if not into:
            raise refusal("into", "no_such_player", _("This club has no such player."))
        merged = players.merge_players(player, into, author(request))
        return Response(self.get_serializer(merged).data)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def anonymise(self, request: Request, **kwargs: Any) -> Response:
        """Replace the name for good, in history too. Also for a deleted player or guest.

        Notes, locations, file names, the account and copies made earlier are left as they are.
        """
        player = players.anonymise_player(self.get_object(), author(request))
        return Response(self.get_serializer(player).data)
