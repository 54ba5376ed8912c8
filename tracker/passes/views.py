"""The pages on which owners make, show, review and end access links."""

from datetime import date
from typing import Any

from django.contrib import messages
from django.db.models import Count, Q
from django.db.models.functions import TruncDate
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from tracker.clubs import access_links
from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.models import Club, Role
from tracker.clubs.submitting import errors_as_messages, errors_into, posted
from tracker.passes import seeds
from tracker.passes.forms import LinkForm
from tracker.passes.posters import poster_context
from tracker.passes.trails import Trail
from tracker.plays.history import recall_seats
from tracker.plays.models import Action, Kind
from tracker.web import keyring
from tracker.web.numbers import whole_number
from tracker.web.paging import numbered_page

PER_PAGE = 30
LISTED_DAYS = 20


@club_view(Role.OWNER)
def link_list(request: ClubRequest, club: Club) -> HttpResponse:
    form, seed = LinkForm(posted(request)), seeds.read(request) or keyring.new_key()
    if form.is_valid():
        with errors_into(form):
            access, label = form.cleaned_data["access"], form.cleaned_data["label"]
            made = access_links.issue_link(club, request.user, access, label, form.expires_at, seed)
            messages.success(request, _("The link is ready to show, print or copy."))
            return seeds.keep(request, redirect("link", club.slug, made.link.pk), club, seed)
    logged = Count("changes", filter=Q(changes__kind=Kind.PLAY, changes__action=Action.CREATED))
    links = club.access_links.for_the_club().annotate(plays=logged).order_by("-pk")
    slips = club.access_links.for_tables().values(day=TruncDate("created_at"))
    context = {
        "form": form,
        "live": links.live(),
        "page": numbered_page(request, links.exclude(pk__in=club.access_links.live()), PER_PAGE),
        "slips": slips.annotate(plays=logged).order_by("-day")[:LISTED_DAYS],
    }
    return seeds.keep(request, render(request, "passes/list.html", context), club, seed)


@never_cache
@club_view(Role.OWNER)
def link_page(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    link = get_object_or_404(club.access_links.for_the_club(), pk=pk)
    context: dict[str, Any] = {"link": link}
    if link.is_live and (issued := access_links.recall(link, seeds.read(request))):
        context |= poster_context(request, issued)
    return _review(request, Trail.of(link), "passes/link.html", context)


@club_view(Role.OWNER)
def slips_page(request: ClubRequest, club: Club, day: date) -> HttpResponse:
    """The tables' links of one day together: there are too many to list, and they belong so."""
    links = club.access_links.for_tables().filter(created_at__date=day)
    if not links.exists():
        raise Http404
    return _review(request, Trail(club, links), "passes/slips.html", {"day": day})


def _review(
    request: ClubRequest, trail: Trail, template: str, context: dict[str, Any]
) -> HttpResponse:
    if request.method == "POST":
        with errors_as_messages(request):
            _act(request, trail)
        return redirect(request.get_full_path())
    page = numbered_page(request, trail.plays().prefetch_related("seats__player"), PER_PAGE)
    recall_seats(page)
    context |= {
        "is_live": trail.links.live().exists(),
        "can_withdraw": trail.has_more_to_withdraw(),
        "page": page,
        "players": trail.players(),
        "games": trail.games().filter(play=None).with_seats()[:PER_PAGE],
    }
    return render(request, template, context)


def _act(request: ClubRequest, trail: Trail) -> None:
    if "revoke" in request.POST:
        trail.revoke()
        messages.success(request, _("Revoked. Nobody gets in by it any more."))
    elif "withdraw" in request.POST:
        withdrawn = trail.withdraw(request.user)
        messages.success(request, _("Revoked and withdrawn.") + f" {withdrawn}")
    elif play := whole_number(request.POST.get("play")):
        withdrawn = trail.withdraw_play(play, request.user)
        if withdrawn.corrections:
            messages.success(request, _("The correction is taken back."))
        elif withdrawn.plays:
            messages.success(request, _("The play is deleted. You can restore it on its page."))
        else:
            messages.info(request, _("There was nothing left of it to withdraw."))
