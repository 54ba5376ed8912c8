"""A club's members: inviting them, their roles and players, and removing them."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tracker.clubs import invitations, membership
from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.forms import RoleForm
from tracker.clubs.locking import holds_club
from tracker.clubs.models import Club, Role
from tracker.clubs.submitting import errors_as_messages
from tracker.clubs.text import ANONYMISED
from tracker.web.paging import numbered_page


@club_view(Role.OWNER)
@require_POST
def invite(request: ClubRequest, club: Club) -> HttpResponse:
    with errors_as_messages(request):
        invitations.invite(club, request.user, request.POST.get("label", ""))
        messages.success(request, _("The invitation link is ready to copy."))
    return redirect("club-settings", club.slug)


@club_view(Role.OWNER)
@require_POST
@holds_club
def reinvite_member(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    member = get_object_or_404(club.memberships, pk=pk)
    with errors_as_messages(request):
        invitations.invite_again(member, request.user)
        message = _("The link for %(name)s is ready to copy. Send it to them alone.")
        messages.success(request, message % {"name": member.user})
    return redirect("club-settings", club.slug)


@club_view(Role.OWNER)
@require_POST
def revoke_invitation(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    get_object_or_404(club.invitations, pk=pk).delete()
    messages.success(request, _("That link no longer works."))
    return redirect("club-settings", club.slug)


@club_view(Role.OWNER)
@require_POST
@holds_club
def change_role(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    member, form = get_object_or_404(club.memberships, pk=pk), RoleForm(request.POST)
    if form.is_valid():
        with errors_as_messages(request):
            membership.change_role(member, form.cleaned_data["role"])
            if member.role == Role.OWNER:
                message = _("%(name)s is now an owner.")
            else:
                message = _("%(name)s is now a member.")
            messages.success(request, message % {"name": member.user})
    if member.user == request.user and member.role != Role.OWNER:
        return redirect(club)
    return redirect("club-settings", club.slug)


@club_view(Role.MEMBER)
@require_POST
@holds_club
def remove_member(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    member = get_object_or_404(club.memberships, pk=pk)
    if member.user == request.user:
        with errors_as_messages(request):
            membership.leave(member)
            messages.success(request, _("You have left %(club)s.") % {"club": club})
        return redirect("account")
    request.access.require(Role.OWNER)
    message = _("%(name)s is no longer a member.")
    if club.invitations.usable().exists():
        message = _("%(name)s is no longer a member, and the club’s invitation links have ended.")
    with errors_as_messages(request):
        membership.remove(member)
        messages.success(request, message % {"name": member.user})
    return redirect("club-settings", club.slug)


@club_view(Role.MEMBER)
def which_player(request: ClubRequest, club: Club) -> HttpResponse:
    unlinked = club.players.regulars().filter(user=None).exclude(name__regex=ANONYMISED)
    unlinked = unlinked.order_by("is_retired", "sort_key")
    return render(
        request, "clubs/which_player.html", {"page": numbered_page(request, unlinked, 120)}
    )
