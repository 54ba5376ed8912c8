from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from tracker.api.club_view import ClubView
from tracker.api.paging import PageQuery, next_url
from tracker.api.parsing import validated
from tracker.api.play_serializers import ChangeSerializer
from tracker.feeds.changes import START, changes_since
from tracker.plays.models import Kind


class ChangesQuery(PageQuery):
    cursor = None  # type: ignore[assignment]
    since = serializers.CharField(
        default=START,
        help_text="The `cursor` of an earlier reply, or `now` for no changes and the current one.",
    )
    kinds = serializers.CharField(
        required=False,
        help_text="Kinds to send besides plays, players and seasons, with commas between.",
    )

    def validate_kinds(self, text: str) -> list[str]:
        sent = ",".join(self.initial_data.getlist("kinds")).split(",")
        kinds = [kind.strip() for kind in sent if kind.strip()]
        if unknown := [kind for kind in kinds if kind not in Kind.values]:
            message = _("There is no kind “%(kind)s”. The kinds are %(kinds)s.")
            values = {"kind": unknown[0], "kinds": ", ".join(Kind.values)}
            raise serializers.ValidationError(message % values, "invalid_choice")
        return kinds


class ChangesSerializer(serializers.Serializer):
    results = ChangeSerializer(many=True)
    next = serializers.CharField(allow_null=True)
    cursor = serializers.CharField()
    rankings_version = serializers.CharField(help_text="While it stays, so do all rankings.")


class ChangesView(ClubView):
    """Every change to a play, player or season, in commit order. 410 if a restore has voided it."""

    serializer_class = ChangesSerializer

    @extend_schema(parameters=[ChangesQuery])
    def get(self, request: Request, **kwargs: Any) -> Response:
        query = validated(ChangesQuery(data=request.query_params))
        page = changes_since(
            self.access, query["since"], query["page_size"], query.get("kinds", ())
        )
        document = {
            "results": page.changes,
            "next": next_url(request, page.cursor if page.has_more else None, "since"),
            "cursor": page.cursor,
            "rankings_version": self.club.revision,
        }
        return Response(ChangesSerializer(document).data)
