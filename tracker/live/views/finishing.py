"""Finishing a live game in the ordinary form, prefilled from the board."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _

from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.models import Role
from tracker.clubs.submitting import errors_as_messages
from tracker.clubs.unsent import kept_through_login
from tracker.live import scoring
from tracker.live.models import LiveGame
from tracker.live.names import distinct_names
from tracker.plays.forms import PlayForm, SeatForm, known_as
from tracker.plays.models import Play
from tracker.plays.questions import Question
from tracker.plays.views.play_form import PlayFormView
from tracker.web import outbox


class FinishForm(PlayForm):
    game_version = forms.IntegerField(required=False, widget=forms.HiddenInput)


class FinishGame(PlayFormView):
    title = _("Finish the game")
    purpose = "finish"

    @cached_property
    def game(self) -> LiveGame:
        return self._read_game()

    def get(self, request: ClubRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if self.game.is_finished:
            return redirect(self.game.play or self.game)
        return super().get(request)

    def replaced_play(self) -> Play | None:
        return self.game.play

    def cancel_url(self) -> str:
        return self.game.get_absolute_url()

    def make_form(self, data: QueryDict | None) -> PlayForm:
        game, book = self.game, self.game.bookmark().book
        board = scoring.draft_from_board(game, book.position)
        seats = [
            replace(seat, name=name, player=None, guest=seat.guest or player.is_guest)
            for seat, player, name in zip(
                board.players, game.players, distinct_names(game.players), strict=True
            )
        ]
        form = FinishForm(data, replace(board, players=seats))
        form.initial["game_version"] = game.version
        for seat_form, player in zip(form.seats, game.players, strict=False):
            if book.steps:  # a game in which nothing was followed says nothing of the counts
                seat_form.initial["columns_claimed"] = len(seat_form.initial["columns"])
            if not player.is_removed:
                seat_form.initial["known"] = known_as(player.pk, player.name)
        return form

    def store(self, form: PlayForm) -> Play:
        game = self._read_game()
        if game.is_finished:
            message = _("This game already has its result, so yours is not saved.")
            raise Question(str(message), conflict=message, changed_play=game.play, is_final=True)
        self.author_of(game)
        if form.cleaned_data["game_version"] not in (None, game.version):
            message = _("The game has moved on since you opened this form.")
            seen = {"game_version": game.version}
            raise Question(str(message), conflict=message, changed_game=game, seen=seen)
        if not outbox.from_outbox(self.request):  # a script has done this, in plain sight
            for seat in form.taken_seats:
                _overrule_the_board(seat, game.rules.target)
        self.ask_about_names(form)
        draft = self.draft_for(form, game.play).with_guests(game.players)
        self.ask_about_twin(draft, game.play_id)
        return scoring.finish_by_hand(game, draft, self.author_of(draft))

    def drop(self) -> HttpResponse:
        if self.request.POST["drop"] and not self._read_game().is_finished:
            with errors_as_messages(self.request):  # someone else has logged it
                scoring.set_abandoned(self.game, True, self.author_of(self.game))
                messages.success(
                    self.request, _("This play stands, and the live game is put away.")
                )
        return super().drop()

    def _read_game(self) -> LiveGame:
        return get_object_or_404(self.club.live_games.with_seats(), pk=self.kwargs["pk"])


finish_in_form = kept_through_login(club_view(Role.MEMBER, or_link=True)(FinishGame.as_view()))


def _overrule_the_board(seat: SeatForm, target: int) -> None:
    """What the board filled in, and the person left alone, gives way to what they changed."""
    said, followed = seat.cleaned_data, list(seat.initial["columns"] or ())
    if said["columns"] != followed:
        if said["columns"] and said["columns_claimed"] == len(followed):
            said["columns_claimed"] = None  # the list gives the count
    elif said["columns_claimed"] != len(followed):
        said["columns"] = []
    elif said["winner"] and len(followed) < target:
        said["columns"], said["columns_claimed"] = [], None
