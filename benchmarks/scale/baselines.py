"""What Topout is measured against, served by the same server through the same middleware.

The baselines are ordinary DRF views that aggregate the plays and seats on each request. Those
tables are indexed by club and date, by play, and by player.
"""

from collections import Counter
from functools import cache

from django.conf import settings
from django.db.models import Avg, Count, F, Q, QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers
from rest_framework.decorators import api_view, throttle_classes
from rest_framework.request import Request
from rest_framework.response import Response

from games.board import from_mask
from tracker import urls
from tracker.clubs.models import Club
from tracker.plays.models import Seat

FILTERS = {"variant": "play__variant", "played_from": "play__played_on__gte"}


class RowSerializer(serializers.Serializer):
    player = serializers.IntegerField()
    name = serializers.CharField()
    plays = serializers.IntegerField()
    wins = serializers.IntegerField()
    expected_wins = serializers.FloatField()
    average_place = serializers.FloatField()
    average_columns = serializers.FloatField()


def _seats(request: Request, club: str) -> QuerySet[Seat]:
    chosen = {FILTERS[name]: value for name, value in request.GET.items() if name in FILTERS}
    found = get_object_or_404(Club, slug=club, is_public=True)
    return Seat.objects.filter(play__club=found, **chosen).order_by()


@api_view()
@throttle_classes([])
def leaderboard(request: Request, club: str) -> Response:
    rows = (
        _seats(request, club)
        .values("player", name=F("player__name"))
        .annotate(
            plays=Count("pk"),
            wins=Count("pk", filter=Q(winner=True)),
            expected_wins=Sum(1.0 / F("play__player_count")),
            average_place=Avg("place"),
            average_columns=Avg("columns_claimed"),
        )
        .order_by("-wins")
    )
    return Response(RowSerializer(rows[:100], many=True).data)


@api_view()
@throttle_classes([])
def columns(request: Request, club: str) -> Response:
    seats, claims, wins = _seats(request, club), Counter[int](), Counter[int]()
    for mask, won, times in seats.values_list("column_mask", "winner").annotate(Count("pk")):
        for column in from_mask(mask or 0):
            claims[column] += times
            wins[column] += times * won
    turns = seats.values("play__player_count", "turn_order", "winner").annotate(Count("pk"))
    return Response({"claims": claims, "wins": wins, "turns": list(turns)})


@api_view()
@throttle_classes([])
def head_to_head(request: Request, club: str) -> Response:
    own = _seats(request, club).filter(player=request.GET["player"])
    if opponent := request.GET.get("opponent"):
        own = own.filter(play__seats__player=opponent)
    rows = own.values(opponent=F("play__seats__player"), name=F("play__seats__player__name"))
    rows = rows.annotate(
        plays=Count("pk"),
        wins=Count("pk", filter=Q(winner=True)),
        ahead=Count("pk", filter=Q(place__lt=F("play__seats__place"))),
        behind=Count("pk", filter=Q(place__gt=F("play__seats__place"))),
    )
    return Response(list(rows.order_by("-ahead")[:100]))


@cache
def _floor_bytes() -> bytes:
    return (settings.DATA_FOLDER / "floor.json").read_bytes()


def floor(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_floor_bytes(), content_type="application/json")


urlpatterns = [
    path("floor/", floor),
    path("baseline/<slug:club>/leaderboard/", leaderboard),
    path("baseline/<slug:club>/columns/", columns),
    path("baseline/<slug:club>/head-to-head/", head_to_head),
    *urls.urlpatterns,
]
