from dataclasses import replace
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from tracker.api.club_view import ClubView
from tracker.api.parsing import validated
from tracker.api.permissions import author
from tracker.api.play_serializers import (
    ChangeSerializer,
    MoveSerializer,
    PlaySerializer,
    RestoredPlaySerializer,
    VersionSerializer,
)
from tracker.clubs.models import Role
from tracker.clubs.text import refusal
from tracker.plays import history, recording
from tracker.plays.contents import completed
from tracker.plays.drafts import PlayDraft
from tracker.plays.models import Play
from tracker.plays.writing import writing
from tracker.rankings.filters import PlayFilter
from tracker.rankings.statistics.rated_plays import with_rated_seats

_IDEMPOTENCY_KEY = OpenApiParameter(
    "Idempotency-Key", str, "header", description="Repeating a key returns the first play."
)

# A PUT keeps any other fact that it leaves out, which its program may never have heard of.
PUT_RESETS = ("variant", "location", "notes")


@extend_schema_view(
    create=extend_schema(parameters=[_IDEMPOTENCY_KEY]),
    destroy=extend_schema(parameters=[VersionSerializer]),
)
class PlayViewSet(ClubView, viewsets.ModelViewSet):
    """The club's plays, newest first."""

    shows_ratings = True
    serializer_class = PlaySerializer
    filterset_class = PlayFilter
    roles = {"history": Role.MEMBER}

    def get_queryset(self) -> QuerySet[Play]:
        return with_rated_seats(self.club.plays.newest_first())

    def get_object(self) -> Play:
        return get_object_or_404(self.get_queryset(), pk=self.kwargs["pk"])

    def create(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        serializer = PlaySerializer(data=request.data)
        serializer.is_valid(raise_exception=True)
        key = request.headers.get("Idempotency-Key", "")
        play = recording.record_play(
            self.club, serializer.draft(PlayDraft([])), author(request), key
        )
        recording.check_version(play, None)
        location = reverse("api-play-detail", args=[self.club.slug, play.pk])
        return Response(self._shown(play), 201, headers={"Location": location})

    def update(
        self, request: Request, *args: Any, partial: bool = False, **kwargs: Any
    ) -> Response:
        serializer = PlaySerializer(data=request.data, partial=partial)
        version = validated(serializer).get("version")
        with writing(self.club, author(request)):  # what PATCH leaves alone is read under the lock
            play = self.get_object()
            if version is None and not partial:
                raise refusal("version", "required", _("PUT needs the play's current version."))
            base = PlayDraft.of(play)
            if not partial:
                base = replace(base, **{name: getattr(PlayDraft([]), name) for name in PUT_RESETS})
            recording.correct_play(play, serializer.draft(base), author(request), version)
        return Response(self._shown(play))

    def perform_destroy(self, instance: Play) -> None:
        query = {k: v for k, v in self.request.query_params.items() if k == "version"}
        sent = validated(VersionSerializer(data=self.request.data or query))
        recording.delete_play(instance, author(self.request), sent.get("version"))

    @extend_schema(responses=ChangeSerializer(many=True))
    @action(detail=True, filterset_class=None)
    def history(self, request: Request, **kwargs: Any) -> Response:
        """Who changed the play, when, and to what; newest first. For members."""
        changes = list(self.paginate_queryset(history.changes_of(self._even_if_deleted())) or [])
        history.name_the_players(changes)
        for change in changes:
            change.content = completed(change.kind, change.content)
            change.named_link = change.link  # type: ignore[attr-defined]
        return self.get_paginated_response(ChangeSerializer(changes, many=True).data)

    @extend_schema(request=None, responses=RestoredPlaySerializer)
    @action(detail=True, methods=["post"])
    def restore(self, request: Request, **kwargs: Any) -> Response:
        """Bring a deleted play back. Of two players since merged, one comes back as a guest."""
        play = self._even_if_deleted()
        notice = recording.restoring_notice(play)
        recording.restore_play(play, author(request))
        return Response({**self._shown(play), **({"notice": notice} if notice else {})})

    @extend_schema(request=MoveSerializer)
    @action(detail=True, methods=["post"])
    def move(self, request: Request, **kwargs: Any) -> Response:
        """Swap the play with its neighbour in the day."""
        play, sent = self.get_object(), validated(MoveSerializer(data=request.data))
        recording.move_play(play, sent["direction"], author(request), sent.get("version"))
        return Response(self._shown(play))

    def _even_if_deleted(self) -> Play:
        return get_object_or_404(Play.with_deleted, club=self.club, pk=self.kwargs["pk"])

    def _shown(self, play: Play) -> Any:
        return self.get_serializer(get_object_or_404(self.get_queryset(), pk=play.pk)).data
