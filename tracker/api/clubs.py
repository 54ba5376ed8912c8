from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from rest_framework import generics, serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from tracker.api.club_view import ClubView
from tracker.api.parsing import StrictSerializer
from tracker.api.permissions import author, token_of
from tracker.api.throttling import ThrottledView
from tracker.clubs.membership import found_club
from tracker.clubs.models import Club, Role
from tracker.rankings.statistics.club_counts import with_counts


class ClubSerializer(StrictSerializer, serializers.ModelSerializer):
    public = serializers.BooleanField(source="is_public", required=False)
    simulated = serializers.BooleanField(source="is_simulated", read_only=True)
    plays = serializers.IntegerField(
        source="play_count", read_only=True, help_text="Those that count: all but friendlies."
    )
    friendlies = serializers.IntegerField(source="friendly_count", read_only=True)
    players = serializers.IntegerField(
        source="player_count", read_only=True, help_text="With the retired, and without guests."
    )
    latest_night = serializers.DateField(read_only=True, allow_null=True)

    class Meta:
        model = Club
        fields = [
            *("slug", "name", "timezone", "language", "public", "simulated"),
            *("ranked_by", "seasons_ranked_by", "champion_min_plays"),
            *("plays", "friendlies", "players", "latest_night"),
        ]
        extra_kwargs = {"champion_min_plays": {"max_value": 32767}}

    def to_representation(self, club: Club) -> dict[str, Any]:
        if not hasattr(club, "play_count"):
            club = with_counts(Club.with_deleted.all()).get(pk=club.pk)
        return super().to_representation(club)


class ClubList(ThrottledView, generics.ListCreateAPIView):
    """Public clubs and your own. Whoever creates a club owns it."""

    serializer_class = ClubSerializer

    def get_queryset(self) -> QuerySet[Club]:
        clubs = with_counts(Club.objects.visible_to(self.request.user)).order_by("id")
        if (token := token_of(self.request)) and token.club_id:
            return clubs.filter(Q(is_public=True) | Q(pk=token.club_id))
        return clubs

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        if request.method not in SAFE_METHODS:
            author(request)
            if (token := token_of(request)) and token.club_id:
                raise PermissionDenied(_("This token is limited to one club."))

    def perform_create(self, serializer: serializers.BaseSerializer) -> None:
        serializer.instance = found_club(Club(**serializer.validated_data), author(self.request))


class ClubDetail(ClubView, generics.RetrieveUpdateAPIView):
    """One club. Its owners may change it."""

    serializer_class = ClubSerializer
    shows_ratings = True  # its counts are stored with them
    write_role = Role.OWNER

    def get_object(self) -> Club:
        return self.club

    def perform_update(self, serializer: serializers.BaseSerializer) -> None:
        for name, value in serializer.validated_data.items():
            setattr(self.club, name, value)
        self.club.full_clean()
        self.club.save()
