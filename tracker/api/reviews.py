from dataclasses import asdict
from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from games.engine.findings import Decision
from tracker.api.analysis import OptionSerializer
from tracker.api.club_view import ClubView
from tracker.live.models import LiveGame
from tracker.reviews.careers import Career, Habit
from tracker.reviews.finding import Absence, NoReview, review_of
from tracker.reviews.making import PRESUMED_DEAD
from tracker.web.problems import FieldError, problem_response

ASK_AGAIN_SECONDS = 2
_STATUSES = {Absence.UNFINISHED: 409, Absence.FAILED: 503}
"""The other reasons are a 404: there will be no review."""


class SeatReviewSerializer(serializers.Serializer):
    name = serializers.CharField()
    luck = serializers.FloatField(help_text="What everyone's rolls added to this seat's chance.")
    error = serializers.FloatField(help_text="What its own decisions cost.")
    accuracy = serializers.FloatField(allow_null=True, help_text="0 to 100. Null with no decision.")
    gifts = serializers.FloatField(help_text="What the others' decisions gave.")
    remainder = serializers.FloatField(
        help_text="The result is the opening chance + luck − error + gifts + remainder."
    )
    early_stops = serializers.FloatField(help_text="The error from stopping too early.")
    late_stops = serializers.FloatField(help_text="The error from rolling once too often.")
    turns = serializers.IntegerField()
    decisions = serializers.IntegerField()


class DecisionSerializer(serializers.Serializer):
    step = serializers.IntegerField(help_text="How many steps came before it, undone ones apart.")
    seat = serializers.IntegerField()
    chosen = serializers.SerializerMethodField()
    best = serializers.SerializerMethodField()
    cost = serializers.FloatField(help_text="The best option's chance, less the chosen one's.")
    mistake = serializers.BooleanField(source="is_mistake", help_text="False for a near tie.")
    options = OptionSerializer(many=True, help_text="Best first.")

    @extend_schema_field(OptionSerializer)
    def get_chosen(self, decision: Decision) -> Any:
        return OptionSerializer(decision.options[decision.chosen]).data

    @extend_schema_field(OptionSerializer)
    def get_best(self, decision: Decision) -> Any:
        return OptionSerializer(decision.options[0]).data


class ReviewSerializer(serializers.Serializer):
    engine = serializers.CharField(help_text="The version of the engine that made it.")
    version = serializers.IntegerField(help_text="The version of the game.")
    seats = SeatReviewSerializer(many=True, help_text="In turn order.")
    turning_point = serializers.IntegerField(help_text="The step that did most for the winner.")
    win_chances = serializers.ListField(
        child=serializers.ListField(child=serializers.FloatField()),
        help_text="Each seat's, after 0, 1, 2… steps.",
    )
    decisions = DecisionSerializer(many=True)


class AwaitedReviewSerializer(serializers.Serializer):
    detail = serializers.CharField()


class ReviewedGameSerializer(serializers.Serializer):
    play = serializers.IntegerField()
    played_on = serializers.DateField()
    accuracy = serializers.FloatField(source="seat.accuracy")
    luck = serializers.FloatField(source="seat.luck")
    error = serializers.FloatField(source="seat.error")


class CareerSerializer(serializers.Serializer):
    games = serializers.SerializerMethodField(help_text="How many reviewed games count.")
    accuracy = serializers.FloatField()
    luck = serializers.FloatField(help_text="In wins, over all those games.")
    early_stops = serializers.FloatField(help_text="Their cost in an average game.")
    late_stops = serializers.FloatField(help_text="Likewise.")
    habit = serializers.ChoiceField(Habit.choices, allow_null=True)
    latest = serializers.SerializerMethodField(help_text="Up to 60 games, oldest first.")

    def get_games(self, career: Career) -> int:
        return len(career.games)

    @extend_schema_field(ReviewedGameSerializer(many=True))
    def get_latest(self, career: Career) -> Any:
        return ReviewedGameSerializer(career.latest, many=True).data


class ReviewView(ClubView):
    """What the dice and the decisions did in a finished game. Chances run from 0 to 1."""

    queryset = LiveGame.objects.none()
    filter_backends = []

    @extend_schema(responses={200: ReviewSerializer, 202: AwaitedReviewSerializer})
    def get(self, request: Request, pk: int, **kwargs: Any) -> HttpResponseBase:
        game = get_object_or_404(self.club.live_games.with_seats(), pk=pk)
        try:
            review = review_of(game)
        except NoReview as absence:
            return _without_a_review(absence.why)
        findings = review.findings
        seats = [
            asdict(seat) | {"name": name, "accuracy": seat.accuracy if seat.decisions else None}
            for name, seat in zip(game.names, findings.seats, strict=True)
        ]
        document = {
            "engine": review.engine,
            "version": review.game_version,
            "seats": seats,
            "turning_point": findings.turning_point,
            "win_chances": findings.chances,
            "decisions": findings.decisions,
        }
        return Response(ReviewSerializer(document).data)


def _without_a_review(why: Absence) -> HttpResponseBase:
    if why == Absence.WAITING:
        return Response({"detail": why.label}, 202, headers={"Retry-After": str(ASK_AGAIN_SECONDS)})
    error = FieldError(field=None, code=why.value, detail=str(why.label))
    response = problem_response(_STATUSES.get(why, 404), [error])
    if why == Absence.FAILED:
        response["Retry-After"] = PRESUMED_DEAD.seconds
    return response
