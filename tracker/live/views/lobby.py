"""Starting a live game, and the ways out of one."""

from dataclasses import replace

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.models import Club, Role
from tracker.clubs.submitting import errors_as_messages, errors_into, posted
from tracker.live import scoring
from tracker.live.forms import StartForm
from tracker.live.models import Status
from tracker.plays.drafts import PlayDraft, SeatDraft
from tracker.plays.forms import PlayForm
from tracker.plays.picking import picker
from tracker.plays.views.entry import render_form

LISTED_GAMES = 20


@club_view()
def lobby(request: ClubRequest, club: Club) -> HttpResponse:
    form = _start_form(request, club)
    if form.is_bound:
        request.access.require(Role.MEMBER)
    if form.is_valid():
        with errors_into(form):
            options = {"user": request.user, **form.cleaned_data}
            return redirect(scoring.start_game(club, form.seat_drafts(), **options))
    games = club.live_games.with_seats().order_by("-id")
    context = {
        "form": form,
        "picker": picker(club) if request.access.is_member else None,
        "games": games.in_progress()[:LISTED_GAMES],
        "abandoned": games.filter(status=Status.ABANDONED)[:LISTED_GAMES],
    }
    return render(request, "live/lobby.html", context)


@club_view(Role.MEMBER)
def finish_in_form(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    game = get_object_or_404(club.live_games.with_seats(), pk=pk)
    if game.is_finished:
        if request.method == "POST":
            messages.info(request, _("This game already has its result. Correct it if need be."))
        return redirect(game.play or game)
    start = scoring.draft_from_board(game, game.logbook().position)
    seats = [
        replace(seat, name=one.name, guest=one.is_guest, columns_claimed=len(seat.columns or ()))
        for seat, one in zip(start.players, game.players, strict=True)
    ]
    form = PlayForm(posted(request), replace(start, players=seats))
    if form.is_valid():
        try:
            play = scoring.finish_by_hand(game, _trusting_counts(form.draft()), request.user)
            return redirect(f"{play.get_absolute_url()}?saved")
        except ValidationError as refusal:
            form.show_refusal(refusal)
    return render_form(request, form)


@club_view(Role.MEMBER)
@require_POST
def abandon(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    game = get_object_or_404(club.live_games, pk=pk)
    resuming = "resume" in request.POST
    with errors_as_messages(request):
        scoring.set_abandoned(game, not resuming, request.user)
    return redirect(game) if resuming else redirect("live", club.slug)


def _trusting_counts(draft: PlayDraft) -> PlayDraft:
    """A count above the columns filled in from the board means that the rest were not followed."""
    seats = [
        replace(seat, columns=None)
        if (seat.columns_claimed or 0) > len(seat.columns or ())
        else seat
        for seat in draft.players
    ]
    return replace(draft, players=seats)


def _start_form(request: ClubRequest, club: Club) -> StartForm:
    """Empty, or set for a rematch in which the next player starts."""
    number = request.GET.get("rematch", "")
    games = club.live_games.with_seats()
    if not number.isdecimal() or not (game := games.filter(pk=number[:18]).first()):
        return StartForm(posted(request), [])
    first, *others = (SeatDraft(one.name, guest=one.is_guest) for one in game.players)
    display = {"hide_odds": game.hide_odds, "hide_sums": game.hide_sums}
    return StartForm(
        posted(request), [*others, first], mode=game.mode, variant=game.variant_id, **display
    )
