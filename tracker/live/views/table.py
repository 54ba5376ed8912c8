"""A game as it is played and followed. The script asks for the scene alone; forms get pages."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.models import Club, Role
from tracker.live import seat_cookie, shortcuts
from tracker.live.forms import SeatsForm, TapForm
from tracker.live.hands import Hand
from tracker.live.models import LiveGame
from tracker.live.scene import Scene
from tracker.live.shared_scenes import shared_scene
from tracker.plays.rights import author_of
from tracker.plays.writing import StaleVersion
from tracker.web import outbox


@club_view()
def game_page(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    game = get_object_or_404(club.live_games.with_bookmarks(), pk=pk)
    # Only a page that reloads itself, for want of scripts, asks to follow.
    if "follow" in request.GET and game.running_rematch:
        return redirect(f"{game.running_rematch.get_absolute_url()}?watch")
    context = _context(request, game)
    seats_form = SeatsForm(game, initial={"seats": context["hand"].seats})
    context |= {"seats_form": seats_form, "may_score": request.access.can_settle(game.table)}
    return render(request, "live/game.html", context)


@club_view()
def scene(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    """The game as it stands, or a 304.

    Polled every second, so it costs one row unless this follower is the first to see a change.
    """
    game = get_object_or_404(club.live_games.select_related("rematch"), pk=pk)
    stamp = _stamp(request, game)
    if request.headers.get("If-None-Match") == f'"{stamp}"':
        return HttpResponse(status=304)

    def draw(token: str) -> str:
        context = _context(request, club.live_games.with_bookmarks().get(pk=pk))
        return render_to_string("live/update.html", context | {"csrf_token": token}, request)

    audience = f"{pk}:{_keeps_score(request, game)}:{'watch' in request.GET}"
    return HttpResponse(shared_scene(request, audience, stamp, draw))


@club_view(Role.MEMBER, or_link=True)
@require_POST
def tap(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    game = get_object_or_404(club.live_games, pk=pk)
    try:
        game = _apply_tap(request, game)
    except PermissionDenied as denial:
        if not request.access.can_settle(game.table):
            raise
        return _refuse(request, game, str(denial))  # such as an undo of another phone's win
    except StaleVersion:
        return _refuse(request, game, _("The game had already moved on."))
    except ValidationError as refusal:
        return _refuse(request, game, " ".join(refusal.messages))
    if not outbox.from_outbox(request):
        return redirect(game)
    # A repeat is told only the outcome, so that says which scene will show the tap.
    outcome = f"{game.get_absolute_url()}?version={game.version}"
    update = render_to_string("live/update.html", _context(request, game), request)
    return outbox.done(outcome, update=update)


def _apply_tap(request: ClubRequest, game: LiveGame) -> LiveGame:
    author, form = author_of(request.access, game), TapForm(request.POST)
    if not form.is_valid():
        raise ValidationError(_("That tap was not understood. Try it again."))
    seats = seat_cookie.read(request, game)
    return shortcuts.tap(game, form.entry(), form.cleaned_data["version"], author, seats)


def _refuse(request: ClubRequest, game: LiveGame, reason: str) -> HttpResponse:
    if outbox.from_outbox(request):
        return outbox.refused(reason)
    messages.error(request, _("That was not applied. %(reason)s") % {"reason": reason})
    return redirect(game)


def _keeps_score(request: ClubRequest, game: LiveGame) -> bool:
    return request.access.can_settle(game.table) and "watch" not in request.GET


def _stamp(request: ClubRequest, game: LiveGame) -> str:
    """Those who keep the score also see controls, which depend on their seats."""
    keeps_score = _keeps_score(request, game)
    return f"{game.stamp}.{seat_cookie.stamp(request)}" if keeps_score else game.stamp


def _context(request: ClubRequest, game: LiveGame) -> dict[str, Any]:
    book = game.bookmark().book
    return {
        "game": game,
        "scene": Scene(game, book),
        "hand": Hand(game, book, seat_cookie.read(request, game)),
        "keeps_score": _keeps_score(request, game),
        "stamp": _stamp(request, game),
    }
