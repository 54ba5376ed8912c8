"""The club's seasons. Owners set them."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.locking import holds_club
from tracker.clubs.models import Club, Role
from tracker.clubs.submitting import errors_into, posted
from tracker.rankings import seasons
from tracker.rankings.forms import SeasonForm
from tracker.rankings.models import Season
from tracker.rankings.statistics.champions import with_leaders
from tracker.web.paging import numbered_page


@club_view()
def season_list(request: ClubRequest, club: Club) -> HttpResponse:
    form = SeasonForm(posted(request), instance=Season(club=club))
    if form.is_bound:
        request.access.require(Role.OWNER)
    if _saved(request, form):
        return redirect("seasons", club.slug)
    page = numbered_page(request, club.seasons.all(), 24)
    context = {"form": form, "page": page, "seasons": with_leaders(club, list(page))}
    return render(request, "rankings/seasons.html", context)


@club_view(Role.OWNER)
@holds_club
def edit_season(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    form = SeasonForm(posted(request), instance=get_object_or_404(club.seasons, pk=pk))
    if _saved(request, form):
        return redirect("seasons", club.slug)
    return render(request, "rankings/edit_season.html", {"form": form})


@club_view(Role.OWNER)
@require_POST
def delete_season(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    seasons.delete_season(get_object_or_404(club.seasons, pk=pk), request.user)
    messages.success(request, _("The season is deleted. Its plays stay."))
    return redirect("seasons", club.slug)


def _saved(request: ClubRequest, form: SeasonForm) -> bool:
    if form.is_valid():
        with errors_into(form):
            season = seasons.save_season(form.instance, request.user)
            messages.success(request, _("%(name)s is saved.") % {"name": season})
    return form.is_valid()
