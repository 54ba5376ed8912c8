"""A practice game as it is played. It answers the script of a live table in the same terms."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from tracker.plays.writing import StaleVersion
from tracker.practice import coach, computer, playing
from tracker.practice.forms import CoachForm, TapForm
from tracker.practice.models import PracticeGame
from tracker.practice.moments import Moment
from tracker.practice.views.games import own_games
from tracker.web import outbox
from tracker.web.numbers import whole_number
from tracker.work.standing_in import stand_in


@login_required
@require_safe
def game_page(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "practice/game.html", _context(_moment(request, pk), may_think=True))


@require_safe
def scene(request: HttpRequest, pk: int) -> HttpResponse:
    """The table at the step asked for, or a 304 that costs one row and no replay."""
    moment = _moment(request, pk)
    if request.headers.get("If-None-Match") == f'"{_stamp(moment, is_whole=True)}"':
        return HttpResponse(status=304)
    return render(request, "practice/update.html", _context(moment, may_think=True))


@login_required
@require_POST
def tap(request: HttpRequest, pk: int) -> HttpResponse:
    game, form = get_object_or_404(own_games(request), pk=pk), TapForm(request.POST)
    if not form.is_valid():
        return _refuse(request, game, _("That tap was not understood. Try it again."))
    try:
        playing.tap(game, form.choice, form.cleaned_data["version"])
    except StaleVersion:
        return _refuse(request, game, _("The game had already moved on."))
    except ValidationError as refusal:
        return _refuse(request, game, " ".join(refusal.messages))
    if not outbox.from_outbox(request):
        return redirect(f"{game.get_absolute_url()}?step={game.length}")
    # This request holds the write lock, so the coach speaks in the next one.
    context = _context(Moment(game, game.length), may_think=False)
    update = render_to_string("practice/update.html", context, request)
    return outbox.done(f"{game.get_absolute_url()}?version={game.version}", update=update)


@login_required
@require_POST
def set_coach(request: HttpRequest, pk: int) -> HttpResponse:
    game, form = get_object_or_404(own_games(request), pk=pk), CoachForm(request.POST)
    has_coach = form.is_valid() and form.cleaned_data["has_coach"]
    PracticeGame.objects.filter(pk=pk).update(has_coach=has_coach)
    messages.success(request, _("The coach is on.") if has_coach else _("The coach is off."))
    return redirect(game)


def _moment(request: HttpRequest, pk: int) -> Moment:
    game = get_object_or_404(own_games(request), pk=pk)
    if game.is_computers_turn:
        stand_in(computer.take_overdue_turns)
    return Moment(game, whole_number(request.GET.get("step")))


def _refuse(request: HttpRequest, game: PracticeGame, reason: str) -> HttpResponse:
    if outbox.from_outbox(request):
        return outbox.refused(reason)
    messages.error(request, _("That was not applied. %(reason)s") % {"reason": reason})
    return redirect(game)


def _stamp(moment: Moment, is_whole: bool) -> str:
    """A text that differs whenever the table would look different."""
    game = moment.game
    return f"{game.length}.{moment.reach}.{game.has_coach:d}{is_whole:d}"


def _context(moment: Moment, may_think: bool) -> dict[str, Any]:
    game = moment.game
    decision = coach.latest_decision(game) if game.has_coach and not moment.is_over else None
    owes_comment = decision is not None and not may_think
    return {
        "game": game,
        "moment": moment,
        "scene": moment.scene,
        "comment": coach.comment_on(game, decision) if decision is not None and may_think else None,
        "owes_comment": owes_comment,
        "stamp": _stamp(moment, is_whole=not owes_comment),
    }
