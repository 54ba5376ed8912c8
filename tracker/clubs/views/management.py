"""Founding a club and running it."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tracker.clubs import membership
from tracker.clubs.access import ClubRequest, UserRequest, club_view
from tracker.clubs.forms import ClubForm, DeleteClubForm, NewClubForm, RoleForm
from tracker.clubs.models import Club, Role
from tracker.clubs.submitting import errors_as_messages, errors_into, posted


@login_required
def new_club(request: UserRequest) -> HttpResponse:
    form = NewClubForm(posted(request))
    if form.is_valid():
        with errors_into(form):
            return redirect(membership.found_club(form.instance, request.user))
    return render(request, "clubs/new.html", {"form": form})


@club_view(Role.OWNER)
def club_settings(request: ClubRequest, club: Club) -> HttpResponse:
    # A copy, so that a refused name does not show in the page's header.
    form = ClubForm(posted(request), instance=Club.objects.get(pk=club.pk))
    if form.is_valid():
        form.save()
        messages.success(request, _("Settings saved."))
        return redirect("club-settings", club.slug)
    invitations = club.invitations.usable().order_by("-id")
    context = {
        "form": form,
        "memberships": club.memberships.select_related("user").order_by("user__username"),
        "invitations": [
            (invitation, request.build_absolute_uri(invitation.get_absolute_url()))
            for invitation in invitations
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


@club_view(Role.OWNER)
@require_POST
def invite(request: ClubRequest, club: Club) -> HttpResponse:
    club.invitations.create()
    return redirect("club-settings", club.slug)


@club_view(Role.OWNER)
@require_POST
def revoke_invitation(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    get_object_or_404(club.invitations, pk=pk).delete()
    messages.success(request, _("That link no longer works."))
    return redirect("club-settings", club.slug)


@club_view(Role.OWNER)
@require_POST
def change_role(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    member, form = get_object_or_404(club.memberships, pk=pk), RoleForm(request.POST)
    if form.is_valid():
        with errors_as_messages(request):
            membership.change_role(member, form.cleaned_data["role"])
    if member.user == request.user and member.role != Role.OWNER:
        return redirect(club)
    return redirect("club-settings", club.slug)


@club_view(Role.MEMBER)
@require_POST
def remove_member(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    member = get_object_or_404(club.memberships, pk=pk)
    leaving = member.user == request.user
    if not leaving:
        request.access.require(Role.OWNER)
    with errors_as_messages(request):
        membership.leave(member)
    return redirect("account") if leaving else redirect("club-settings", club.slug)
