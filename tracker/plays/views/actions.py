"""One-tap changes to a play: delete, restore, reorder."""

from typing import Literal

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.models import Club, Role
from tracker.clubs.submitting import errors_as_messages
from tracker.plays import recording
from tracker.plays.models import Play
from tracker.web.numbers import whole_number


@club_view(Role.MEMBER)
@require_POST
def delete_play(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    play = get_object_or_404(Play.with_deleted, club=club, pk=pk)
    with errors_as_messages(request):
        if not play.is_deleted:
            recording.delete_play(play, request.user, _seen_version(request))
        messages.success(request, _("The play is deleted."))
    return redirect(play)


@club_view(Role.MEMBER)
@require_POST
def restore_play(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    play = get_object_or_404(Play.with_deleted, club=club, pk=pk)
    with errors_as_messages(request):
        notice = recording.restoring_notice(play)
        recording.restore_play(play, request.user)
        restored = _("The play is back, and counts again.")
        messages.success(request, f"{restored} {notice}".strip())
    return redirect(play)


@club_view(Role.MEMBER)
@require_POST
def move_play(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    play = get_object_or_404(club.plays, pk=pk)
    direction: Literal["earlier", "later"] = "earlier" if "earlier" in request.POST else "later"
    with errors_as_messages(request):
        moved = recording.move_play(play, direction, request.user, _seen_version(request))
        if moved.position < play.position:
            messages.success(request, _("The play now comes earlier that day."))
        elif moved.position > play.position:
            messages.success(request, _("The play now comes later that day."))
        else:
            messages.info(request, _("The play can go no further that day."))
    return redirect(play)


def _seen_version(request: ClubRequest) -> int | None:
    return whole_number(request.POST.get("version"))
