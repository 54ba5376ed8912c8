from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import Http404
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from tracker.api import tournament_serializers as shapes
from tracker.api.club_view import ClubView
from tracker.api.paging import slice_of
from tracker.api.parsing import validated
from tracker.api.permissions import author
from tracker.clubs.models import Role
from tracker.clubs.submitting import errors_by_field
from tracker.plays.checking import find_variant
from tracker.plays.drafts import SeatDraft
from tracker.plays.writing import writing
from tracker.tournaments import entries, organising, rounds
from tracker.tournaments.models import Tournament
from tracker.tournaments.progress import progress_of, progress_of_each


class TournamentViewSet(
    ClubView, mixins.ListModelMixin, mixins.DestroyModelMixin, viewsets.GenericViewSet
):
    """Tournaments, newest first, which owners run. A result is a play with its `table`."""

    serializer_class = shapes.TournamentSerializer
    write_role = Role.OWNER

    def get_queryset(self) -> QuerySet[Tournament]:
        return self.club.tournaments.order_by("-id")

    def paginate_queryset(self, queryset: Any) -> list[Any]:
        return progress_of_each(super().paginate_queryset(queryset) or [])

    def retrieve(self, request: Request, **kwargs: Any) -> Response:
        return self._shown(self.get_object())

    @extend_schema(request=shapes.NewTournamentSerializer, responses={201: serializer_class})
    def create(self, request: Request, **kwargs: Any) -> Response:
        sent = validated(shapes.NewTournamentSerializer(data=request.data))
        entrants = sent.pop("entrants", [])
        tournament = Tournament(club=self.club, **sent)
        if "table_size" not in sent:
            tournament.table_size = find_variant(tournament.variant_id).max_players
        organising.create_tournament(tournament, entrants, author(request))
        location = reverse("api-tournament-detail", args=[self.club.slug, tournament.pk])
        return Response(self._shown(tournament).data, 201, headers={"Location": location})

    @extend_schema(request=shapes.TournamentSettingsSerializer)
    def partial_update(self, request: Request, **kwargs: Any) -> Response:
        """Change the settings. Fewer `rounds` end a points tournament early."""
        with writing(self.club, author(request)):  # what is left alone is read under the lock
            tournament = self.get_object()
            sent = shapes.TournamentSettingsSerializer(data=request.data, partial=True)
            for name, value in validated(sent).items():
                setattr(tournament, name, value)
            return self._shown(organising.update_tournament(tournament, author(request)))

    def perform_destroy(self, instance: Tournament) -> None:
        organising.delete_tournament(instance, author(self.request))

    @extend_schema(responses=shapes.TournamentStandingSerializer(many=True))
    @action(detail=True)
    def standings(self, request: Request, **kwargs: Any) -> Response:
        """Best first, with each tie-break."""
        rows = progress_of(self.get_object()).standings
        return self._page(rows, shapes.TournamentStandingSerializer)

    @extend_schema(responses=shapes.RoundSerializer(many=True))
    @action(detail=True)
    def rounds(self, request: Request, **kwargs: Any) -> Response:
        """Those that are seated, oldest first."""
        return self._page(progress_of(self.get_object()).rounds, shapes.RoundSerializer)

    @extend_schema(request=None, responses={201: shapes.RoundSerializer})
    @rounds.mapping.post
    def seat_round(self, request: Request, **kwargs: Any) -> Response:
        """Seat the next round, once every table of the last has a result."""
        seated = rounds.seat_next_round(tournament := self.get_object(), author(request))
        where = reverse("api-tournament-round", args=[self.club.slug, tournament.pk, seated.number])
        return Response(shapes.RoundSerializer(seated).data, 201, headers={"Location": where})

    @extend_schema(responses=shapes.RoundSerializer)
    @action(detail=True, url_path="rounds/<int:number>")
    def round(self, request: Request, number: int, **kwargs: Any) -> Response:
        seated = progress_of(self.get_object()).rounds
        if not 1 <= number <= len(seated):
            raise Http404
        return Response(shapes.RoundSerializer(seated[number - 1]).data)

    @extend_schema(responses={204: None})
    @round.mapping.delete
    def take_back_round(self, request: Request, number: int, **kwargs: Any) -> Response:
        """Take back the latest round, if it has no results."""
        rounds.take_back_round(self.get_object(), number, author(request))
        return Response(status=204)

    @extend_schema(request=shapes.EntrySerializer)
    @action(detail=True, methods=["post"])
    def enter(self, request: Request, **kwargs: Any) -> Response:
        """Enter a player, or check in one who was absent or had dropped out."""
        tournament, sent = self.get_object(), validated(shapes.EntrySerializer(data=request.data))
        try:
            entries.enter(tournament, [SeatDraft(**sent)], author(request))
        except ValidationError as refusal:
            if errors := errors_by_field(refusal).get("entrants[0]"):
                raise ValidationError({"player" if "player" in sent else "name": errors}) from None
            raise
        return self._shown(tournament)

    @extend_schema(request=shapes.EntrantIdSerializer)
    @action(detail=True, methods=["post"])
    def absent(self, request: Request, **kwargs: Any) -> Response:
        """Give an entrant no seat until they are entered again."""
        tournament = self.get_object()
        sent = validated(shapes.EntrantIdSerializer(data=request.data))
        entries.mark_absent(tournament, [sent["player"]], author(request))
        return self._shown(tournament)

    @extend_schema(request=shapes.EntrantIdSerializer)
    @action(detail=True, methods=["post"])
    def withdraw(self, request: Request, **kwargs: Any) -> Response:
        """Give an entrant no more seats. One who has never sat leaves the list."""
        return self._change(entries.withdraw, shapes.EntrantIdSerializer)

    @extend_schema(request=shapes.SwapSerializer)
    @action(detail=True, methods=["post"])
    def swap(self, request: Request, **kwargs: Any) -> Response:
        """Exchange two seats of the latest round, or give one to an entrant who has none."""
        return self._change(rounds.swap_seats, shapes.SwapSerializer)

    @extend_schema(request=shapes.UnseatSerializer)
    @action(detail=True, methods=["post"])
    def unseat(self, request: Request, **kwargs: Any) -> Response:
        """Let a table play without someone who has left, and withdraw them."""
        return self._change(rounds.unseat, shapes.UnseatSerializer)

    @extend_schema(request=shapes.DismissSerializer)
    @action(detail=True, methods=["post"])
    def dismiss(self, request: Request, **kwargs: Any) -> Response:
        """Stop warning that the results of these tables changed."""
        return self._change(rounds.dismiss_warnings, shapes.DismissSerializer)

    def _change(self, change: Any, serializer: Any) -> Response:
        tournament = self.get_object()
        sent = validated(serializer(data=self.request.data))
        change(tournament, user=author(self.request), **sent)
        return self._shown(tournament)

    def _shown(self, tournament: Tournament) -> Response:
        return Response(self.get_serializer(progress_of(tournament)).data)

    def _page(self, rows: Sequence[Any], serializer: Any) -> Response:
        page, following = slice_of(self.request, rows)
        return Response({"results": serializer(page, many=True).data, "next": following})
