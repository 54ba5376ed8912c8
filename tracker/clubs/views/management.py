"""Founding a club and running it."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from tracker.clubs import membership
from tracker.clubs.access import ClubRequest, UserRequest, club_view
from tracker.clubs.forms import ClubForm, DeleteClubForm, InvitationForm, NewClubForm
from tracker.clubs.locking import holds_club, holds_names
from tracker.clubs.models import Club, Role
from tracker.clubs.submitting import errors_into, posted
from tracker.clubs.text import sort_key


@login_required
@holds_names
def new_club(request: UserRequest) -> HttpResponse:
    form = NewClubForm(posted(request))
    if form.is_valid():
        with errors_into(form):
            club = membership.found_club(form.instance, request.user)
            messages.success(request, _("%(club)s is ready for its first play.") % {"club": club})
            return redirect(club)
    return render(request, "clubs/new.html", {"form": form})


@club_view(Role.OWNER)
@holds_club
def club_settings(request: ClubRequest, club: Club) -> HttpResponse:
    # A copy, so that a refused name does not show in the page's header.
    form = ClubForm(posted(request), instance=Club.objects.get(pk=club.pk))
    if form.is_valid():
        form.save()
        messages.success(request, _("Settings saved."))
        return redirect("club-settings", club.slug)
    invitations = club.invitations.usable().select_related("created_by", "replaces__user")
    memberships = sorted(
        club.memberships.select_related("user"), key=lambda one: sort_key(one.user.username)
    )
    players = {player.user_id: player for player in club.players.exclude(user=None)}
    context = {
        "form": form,
        "invitation_form": InvitationForm(),
        "members": [(member, players.get(member.user_id)) for member in memberships],
        "invitations": [
            (invitation, request.build_absolute_uri(invitation.get_absolute_url()))
            for invitation in invitations.order_by("-id")
        ],
    }
    return render(request, "clubs/settings.html", context)


@club_view(Role.OWNER)
def delete_club(request: ClubRequest, club: Club) -> HttpResponse:
    form = DeleteClubForm(club, posted(request))
    if form.is_valid():
        club.delete()
        messages.success(request, _("%(club)s is deleted.") % {"club": club})
        return redirect("home")
    return render(request, "clubs/delete.html", {"form": form})
