"""Logging a play, and correcting one."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.contrib.humanize.templatetags.humanize import ordinal
from django.core.exceptions import ValidationError
from django.http import HttpResponse, JsonResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from games.variants import VARIANTS
from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.models import Club, Role
from tracker.plays import lookalikes, recording
from tracker.plays.board import Board
from tracker.plays.checking import check_play
from tracker.plays.drafts import PlayDraft, SeatDraft
from tracker.plays.forms import PlayForm, request_key
from tracker.plays.history import steps_of
from tracker.plays.models import Play
from tracker.plays.picking import picker
from tracker.plays.writing import StaleVersion


@club_view(Role.MEMBER)
def log_play(request: ClubRequest, club: Club) -> HttpResponse:
    form = PlayForm(answered(request), _starting_point(request, club))
    questions: dict[str, Any] = {}
    if form.is_valid():
        draft = form.draft()
        key = request_key(form.cleaned_data["submission"], draft)
        try:
            if not recording.recorded_under(club, request.user, key):
                questions = _name_question(request, form) or _rematch_question(request, draft)
            if not questions:
                return _saved(request, recording.record_play(club, draft, request.user, key))
        except ValidationError as refusal:
            form.show_refusal(refusal)
    return render_form(request, form, offer_another=True, **questions)


@club_view(Role.MEMBER)
def edit_play(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    play = get_object_or_404(Play.with_deleted.with_seats(), club=club, pk=pk)
    if play.is_deleted and request.method != "POST":
        return redirect(play)
    form = PlayForm(answered(request), PlayDraft.of(play), play.version)
    context: dict[str, Any] = {}
    if form.is_valid():
        draft = form.draft()
        try:
            if not (context := _name_question(request, form, play)):
                # Repeating what is stored overwrites nobody, as when Save is pressed twice.
                if not recording.restates(check_play(club, draft, play_id=pk), play):
                    version = form.cleaned_data["version"] or 0
                    recording.correct_play(play, draft, request.user, version)
                    messages.success(request, _("The play is corrected."))
                return redirect(play)
        except StaleVersion as conflict:
            context = _conflict(form, play, conflict)
        except ValidationError as refusal:
            form.show_refusal(refusal)
    return render_form(request, form, play=play, **context)


@club_view(Role.MEMBER)
@require_POST
def preview_places(request: ClubRequest, club: Club) -> HttpResponse:
    """Tell the form's script the places so far, so that it need not know the rules."""
    form = PlayForm(request.POST, PlayDraft([]))
    if not form.is_valid():
        return JsonResponse({"places": {}, "problem": form.problems()[0]})
    draft = form.draft()
    by_name = replace(draft, players=[replace(seat, player=None) for seat in draft.players])
    try:
        finishes = check_play(club, by_name).result.finishes
    except ValidationError as refusal:
        return JsonResponse({"places": {}, "problem": refusal.messages[0]})
    seats = zip(form.taken_seats, finishes, strict=True)
    places = {seat.prefix: ordinal(finish.place) for seat, finish in seats}
    return JsonResponse({"places": places, "problem": ""})


def answered(request: ClubRequest) -> QueryDict | None:
    """What was posted, with any suggested name that the user accepted put in."""
    if request.method != "POST":
        return None
    data = request.POST.copy()
    for field in request.POST:
        if field.endswith("-name") and (meant := data.get(f"{field}-meant")):
            data[field] = meant
    return data


def render_form(request: ClubRequest, form: PlayForm, **context: Any) -> HttpResponse:
    club = request.access.club
    context |= {
        "form": form,
        "picker": picker(club),
        "board": Board(_("The board. Tap a column to give it to the chosen player.")),
        "today": club.today(),
        "yesterday": club.today() - timedelta(days=1),
        "targets": {slug: [v.target, v.most_columns] for slug, v in VARIANTS.items()},
    }
    return render(request, "plays/form.html", context)


def _starting_point(request: ClubRequest, club: Club) -> PlayDraft:
    """An empty form for today, or one that carries on from an earlier play."""
    number = request.GET.get("rematch") or request.GET.get("after") or ""
    earlier = club.plays.filter(pk=number[:18]).with_seats().first() if number.isdecimal() else None
    if not earlier:
        return PlayDraft([], club.today())
    draft = replace(PlayDraft.of(earlier), notes="")
    seats = [SeatDraft(seat.name, guest=seat.guest) for seat in draft.players]
    return replace(draft, players=seats if "rematch" in request.GET else [])


def _name_question(
    request: ClubRequest, form: PlayForm, play: Play | None = None
) -> dict[str, Any]:
    club = request.access.club
    checked = check_play(club, form.draft(), play_id=play.pk if play else None)
    seats = form.taken_seats
    near = [(seats[index], name) for index, name in lookalikes.near_names(club, checked).items()]
    unanswered = any(f"{seat.prefix}-name-meant" not in request.POST for seat, _name in near)
    return {"near_names": near} if unanswered else {}


def _rematch_question(request: ClubRequest, draft: PlayDraft) -> dict[str, Any]:
    if "rematch" in request.POST:
        return {}
    club = request.access.club
    twin = lookalikes.logged_by_another(club, check_play(club, draft), request.user)
    return {"twin": twin} if twin else {}


def _conflict(form: PlayForm, play: Play, conflict: StaleVersion) -> dict[str, Any]:
    """Show what the other person did; saving again then overwrites it knowingly."""
    seen = form.cleaned_data["version"] or 0
    missed = [step for step in steps_of(play) if step.change.content["version"] > seen]
    if missed:
        form.data["version"] = missed[0].change.content["version"]  # type: ignore[index]
    return {"conflict": conflict.message, "missed": missed}


def _saved(request: ClubRequest, play: Play) -> HttpResponse:
    if "another" in request.POST:
        messages.success(request, _("Saved. Here is a fresh form for the same night."))
        return redirect(reverse("log-play", args=[play.club.slug], query={"after": play.pk}))
    return redirect(f"{play.get_absolute_url()}?saved")
