"""A game as it is played and followed. The script asks for the scene alone; forms get pages."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.models import Club, Role
from tracker.live import scoring, shortcuts
from tracker.live.forms import DisplayForm, TapForm
from tracker.live.models import LiveGame
from tracker.live.scene import Scene
from tracker.plays.writing import StaleVersion


@club_view()
def game_page(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    game = get_object_or_404(club.live_games.with_seats(), pk=pk)
    form = DisplayForm(initial={"hide_odds": game.hide_odds, "hide_sums": game.hide_sums})
    return _show(request, game, "live/game.html", form=form)


@club_view()
def scene(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    """Polled every second, so an unchanged game costs one row and no replay."""
    game = get_object_or_404(club.live_games, pk=pk)
    if request.headers.get("If-None-Match") == f'"{game.stamp}"':
        return HttpResponse(status=304)
    return _show(request, club.live_games.with_seats().get(pk=pk), "live/scene.html")


@club_view(Role.MEMBER)
@require_POST
def tap(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    game = get_object_or_404(club.live_games, pk=pk)
    form, problem = TapForm(request.POST), ""
    try:
        if not form.is_valid():
            raise ValidationError(_("That tap was not understood. Try it again."))
        shortcuts.tap(game, form.entry(), form.cleaned_data["version"], request.user)
    except StaleVersion:
        problem = _("The game had already moved on. This is how it stands.")
    except ValidationError as refusal:
        problem = " ".join(refusal.messages)
    if "scene" in request.POST:
        game = club.live_games.with_seats().get(pk=pk)
        return _show(request, game, "live/scene.html", problem=problem)
    if problem:
        messages.error(request, problem)
    return redirect(game)


@club_view(Role.MEMBER)
@require_POST
def set_display(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    game = get_object_or_404(club.live_games, pk=pk)
    form = DisplayForm(request.POST)
    if form.is_valid():
        scoring.set_display(game, **form.cleaned_data)
    return redirect(game)


def _show(request: ClubRequest, game: LiveGame, template: str, **context: Any) -> HttpResponse:
    keeps_score = request.access.is_member and "watch" not in request.GET
    context |= {"game": game, "scene": Scene(game, game.logbook()), "keeps_score": keeps_score}
    return render(request, template, context)
