from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from tracker.api.club_view import ClubView
from tracker.api.parsing import StrictSerializer, validated
from tracker.api.permissions import author
from tracker.clubs import access_links
from tracker.clubs.models import AccessLink, LinkAccess, Role
from tracker.passes.trails import Trail


class LinkSerializer(StrictSerializer):
    id = serializers.IntegerField(read_only=True)
    access = serializers.ChoiceField(LinkAccess.values)
    label = serializers.CharField(  # type: ignore[assignment]
        required=False, allow_blank=True, help_text="Shown in history."
    )
    expires_at = serializers.DateTimeField(
        required=False,
        allow_null=True,
        help_text="Default: in a day for `log`, and in 30 days for `view`. At most in a year.",
    )
    created_at = serializers.DateTimeField(read_only=True)
    revoked_at = serializers.DateTimeField(read_only=True, allow_null=True)
    live = serializers.BooleanField(source="is_live", read_only=True)
    table = serializers.IntegerField(
        read_only=True, allow_null=True, help_text="For a slip's link, the tournament table."
    )


class NewLinkSerializer(LinkSerializer):
    url = serializers.URLField(read_only=True, help_text="Given this once.")


class LinkQuery(serializers.Serializer):
    ended = serializers.BooleanField(default=False, help_text="Also the expired and the revoked.")
    slips = serializers.BooleanField(default=False, help_text="Tables' links, not the club's own.")


class TrailSerializer(serializers.Serializer):
    plays = serializers.ListField(
        child=serializers.IntegerField(), help_text="Logged or changed, even if since deleted."
    )
    players = serializers.ListField(child=serializers.IntegerField(), help_text="Added.")
    live_games = serializers.ListField(
        child=serializers.IntegerField(), help_text="Started or scored in."
    )


class WithdrawnSerializer(serializers.Serializer):
    plays = serializers.IntegerField(help_text="Deleted. Each can be restored.")
    corrections = serializers.IntegerField(help_text="Taken back.")
    players = serializers.IntegerField(help_text="Removed, having no other plays.")
    live_games = serializers.IntegerField(source="games", help_text="Abandoned.")


@extend_schema_view(list=extend_schema(parameters=[LinkQuery]))
class LinkViewSet(ClubView, mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet):
    """Links that let people view the club, or also log, with no account. DELETE revokes one."""

    serializer_class = LinkSerializer
    read_role = write_role = Role.OWNER

    def get_queryset(self) -> QuerySet[AccessLink]:
        links = self.club.access_links.order_by("-id")
        if self.action != "list" or getattr(self, "swagger_fake_view", False):
            return links
        query = validated(LinkQuery(data=self.request.query_params))
        links = links.for_tables() if query["slips"] else links.for_the_club()
        return links if query["ended"] else links.live()

    @extend_schema(responses={201: NewLinkSerializer})
    def create(self, request: Request, **kwargs: Any) -> Response:
        sent = validated(LinkSerializer(data=request.data))
        issued = access_links.issue_link(self.club, author(request), **sent)
        document = LinkSerializer(issued.link).data | {"url": issued.url(request._request)}
        return Response(document, status.HTTP_201_CREATED, headers={"Cache-Control": "no-store"})

    def perform_destroy(self, instance: AccessLink) -> None:
        access_links.revoke(instance)

    @extend_schema(responses=TrailSerializer)
    @action(detail=True)
    def activity(self, request: Request, **kwargs: Any) -> Response:
        """The ids of all that came through the link."""
        trail = Trail.of(self.get_object())
        found = {"plays": trail.plays(), "players": trail.players(), "live_games": trail.games()}
        return Response(
            {name: [*rows.values_list("pk", flat=True)] for name, rows in found.items()}
        )

    @extend_schema(request=None, responses=WithdrawnSerializer)
    @action(detail=True, methods=["post"])
    def withdraw(self, request: Request, **kwargs: Any) -> Response:
        """Revoke the link, and take back all that came through it."""
        withdrawn = Trail.of(self.get_object()).withdraw(author(request))
        return Response(WithdrawnSerializer(withdrawn).data)
