"""Looking after the club's players."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.models import Club, Player, Role
from tracker.clubs.submitting import errors_as_messages, errors_into, posted
from tracker.clubs.text import name_key
from tracker.paging import numbered_page
from tracker.plays import players
from tracker.plays.forms import EditPlayerForm, MergeForm, PlayerForm


@club_view()
def player_list(request: ClubRequest, club: Club) -> HttpResponse:
    form = PlayerForm(posted(request))
    if form.is_bound:
        request.access.require(Role.MEMBER)
    if form.is_valid():
        with errors_into(form):
            players.add_player(club, request.user, **form.cleaned_data)
            return redirect("players", club.slug)
    regulars = club.players.regulars().order_by("is_retired", "name_key")
    twin = None
    if form.has_error("name", "name_taken"):
        twin = regulars.filter(name_key=name_key(request.POST["name"])).first()
    context = {"form": form, "page": numbered_page(request, regulars, 120), "twin": twin}
    return render(request, "plays/players.html", context)


@club_view(Role.MEMBER)
def edit_player(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    player = get_object_or_404(club.players, pk=pk)
    form = EditPlayerForm(posted(request), player, can_link=request.access.is_owner)
    if form.is_valid():
        with errors_into(form):
            return redirect(players.update_player(player, request.user, **form.cleaned_data))
    return _edit_page(request, player, form=form)


@club_view(Role.MEMBER)
@require_POST
def claim_player(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    player = get_object_or_404(club.players, pk=pk, user=None)
    with errors_as_messages(request):
        players.update_player(player, request.user, account=request.user)
    return redirect(player)


@club_view(Role.OWNER)
@require_POST
def merge_player(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    player = get_object_or_404(club.players, pk=pk)
    form = MergeForm(request.POST, player)
    if form.is_valid():
        with errors_into(form):
            into = players.merge_players(player, form.cleaned_data["into"], request.user)
            values = {"old": player, "new": into}
            messages.success(request, _("%(new)s now has the plays of %(old)s.") % values)
            return redirect(into)
    return _edit_page(request, player, merge_form=form)


@club_view(Role.OWNER)
@require_POST
def anonymise_player(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    player = get_object_or_404(club.players, pk=pk)
    with errors_as_messages(request):
        players.anonymise_player(player, request.user)
    return redirect(player)


@club_view(Role.OWNER)
@require_POST
def delete_player(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    with errors_as_messages(request):
        players.delete_player(get_object_or_404(club.players, pk=pk), request.user)
        return redirect("players", club.slug)
    return redirect("edit-player", club.slug, pk)


def _edit_page(request: ClubRequest, player: Player, **forms: object) -> HttpResponse:
    context = {
        "player": player,
        "has_plays": player.seats.exists(),
        "form": EditPlayerForm(None, player, can_link=request.access.is_owner),
        "merge_form": MergeForm(None, player),
    }
    return render(request, "plays/edit_player.html", context | forms)
