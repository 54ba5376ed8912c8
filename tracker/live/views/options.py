"""What a table can change besides the game itself."""

from typing import cast

from django.contrib import messages
from django.contrib.messages.storage.base import BaseStorage
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.models import Club, Role
from tracker.clubs.submitting import errors_as_messages
from tracker.live import scoring, seat_cookie
from tracker.live.forms import DisplayForm, SeatsForm
from tracker.live.hands import Hand
from tracker.live.models import Status
from tracker.plays.rights import author_of
from tracker.web.marks import repeatable


@club_view(Role.MEMBER, or_link=True)
@require_POST
def set_display(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    """Change what the game's screens hide.

    The page sets `only` one option at a time, so it cannot undo another phone's change.
    """
    game = get_object_or_404(club.live_games, pk=pk)
    author_of(request.access, game)
    form = DisplayForm(request.POST)
    if form.is_valid():
        only = request.POST.get("only")
        options = {name: on for name, on in form.cleaned_data.items() if only in (None, name)}
        scoring.set_display(game, **options)
        messages.success(request, _("Changed on every screen."))
    return redirect(game)


@repeatable  # a repeat must set the cookie too, in case the first reply was lost
@club_view(Role.MEMBER, or_link=True)
@require_POST
def choose_seats(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    game = get_object_or_404(club.live_games.with_seats(), pk=pk)
    author_of(request.access, game)
    form, response = SeatsForm(game, request.POST), redirect(game)
    if not form.is_valid():
        messages.error(request, _("Choose at least one player for this phone."))
        return response
    seats = set(form.cleaned_data["seats"])
    seat_cookie.write(request, response, game, seats if len(seats) < len(game.players) else ())
    _confirm_once(request, Hand(game, game.bookmark().book, seats).description)
    return response


@club_view(Role.MEMBER, or_link=True)
def abandon(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    game = get_object_or_404(club.live_games.with_seats(), pk=pk)
    author = author_of(request.access, game)
    if request.method != "POST":
        if game.status != Status.PLAYING:
            return redirect(game)
        return render(request, "live/abandon.html", {"game": game})
    resuming = "resume" in request.POST
    with errors_as_messages(request):
        scoring.set_abandoned(game, not resuming, author)
        if not resuming:
            messages.success(request, _("The game was abandoned."))
            return redirect("live", club.slug)
    return redirect(game)


def _confirm_once(request: ClubRequest, confirmation: str) -> None:
    """After a double tap, the first one's message is still waiting to be shown."""
    waiting = cast(BaseStorage, messages.get_messages(request))
    is_waiting = confirmation in map(str, waiting)
    waiting.used = False
    if not is_waiting:
        messages.success(request, confirmation)
