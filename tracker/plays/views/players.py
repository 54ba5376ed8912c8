"""Looking after the club's players."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.locking import holds_club
from tracker.clubs.models import Club, Player, Role
from tracker.clubs.submitting import errors_as_messages, errors_into, posted
from tracker.plays import players
from tracker.plays.anonymising import Forecast
from tracker.plays.lookalikes import stored_twice
from tracker.plays.player_forms import AnonymiseForm, EditPlayerForm, MergeForm, PlayerForm
from tracker.web.paging import numbered_page


@club_view()
def player_list(request: ClubRequest, club: Club) -> HttpResponse:
    form = PlayerForm(posted(request))
    if form.is_bound:
        request.access.require(Role.MEMBER)
    if form.is_valid():
        with errors_into(form):
            player = players.add_player(club, request.user, **form.cleaned_data)
            messages.success(request, _("%(name)s is added.") % {"name": player})
            return redirect("players", club.slug)
    regulars = club.players.regulars().order_by("is_retired", "sort_key")
    twin = None
    if form.has_error("name", "name_taken"):
        twin = players.name_holder(Player(club=club, name=request.POST["name"]))
    context = {"form": form, "page": numbered_page(request, regulars, 120), "twin": twin}
    if request.access.is_owner:
        context["doubles"] = stored_twice(regulars)
    return render(request, "plays/players.html", context)


@club_view(Role.MEMBER)
@holds_club
def edit_player(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    player = get_object_or_404(club.players, pk=pk)
    form = EditPlayerForm(posted(request), player, can_link=request.access.is_owner)
    if form.is_valid():
        with errors_into(form):
            player = players.update_player(player, request.user, **form.cleaned_data)
            messages.success(request, _("%(name)s is saved.") % {"name": player})
            return redirect(player)
    return _edit_page(request, player, form=form)


@club_view(Role.MEMBER)
@require_POST
@holds_club
def claim_player(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    player = get_object_or_404(club.players, pk=pk)
    values = {"name": player}
    if player.is_anonymised:
        messages.error(request, _("That player is anonymised, and a link would tell who it was."))
        return redirect(player)
    if player.user not in (None, request.user):
        messages.error(request, _("%(name)s is already linked to another account.") % values)
        return redirect(player)
    with errors_as_messages(request):
        players.update_player(player, request.user, account=request.user)
        messages.success(request, _("%(name)s is now linked to your account.") % values)
    return redirect(player)


@club_view(Role.MEMBER)
@require_POST
@holds_club
def unclaim_player(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    player = get_object_or_404(club.players, pk=pk)
    if player.user == request.user:
        players.update_player(player, request.user, account=None)
    messages.success(request, _("%(name)s is not linked to your account now.") % {"name": player})
    return redirect("which-player", club.slug)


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
@holds_club
def anonymise_player(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    player = get_object_or_404(Player.with_removed, club=club, pk=pk, merged_into=None)
    way_back = (club if player.is_removed else player).get_absolute_url()
    forecast = Forecast(player)
    form = AnonymiseForm(posted(request), forecast)
    if form.is_valid():
        with errors_into(form):
            player = players.anonymise_player(player, request.user, **form.cleaned_data)
            message = _("The name is erased, from history too. This player is now %(name)s.")
            messages.success(request, message % {"name": player})
            return redirect(way_back)
    context = {"player": player, "forecast": forecast, "form": form, "way_back": way_back}
    return render(request, "plays/anonymise.html", context)


@club_view(Role.OWNER)
@require_POST
def delete_player(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    with errors_as_messages(request):
        players.delete_player(get_object_or_404(club.players, pk=pk), request.user)
        messages.success(request, _("The player is deleted."))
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
