"""Pages outside any club."""

from django.contrib import messages
from django.contrib.auth import login
from django.db import connection
from django.db.models import Exists, OuterRef
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from tracker.clubs import links
from tracker.clubs.access_links import links_on
from tracker.clubs.forms import AccountForm
from tracker.clubs.locking import holds_names
from tracker.clubs.models import Club, Membership
from tracker.clubs.submitting import posted
from tracker.plays.board import empty_board
from tracker.site.demo import hand_demo_to_administrators
from tracker.web import keyring
from tracker.web.paging import numbered_page


def home(request: HttpRequest) -> HttpResponse:
    joined = Exists(Membership.objects.filter(club=OuterRef("pk"), user=request.user.pk or 0))
    linked = {link.club_id for link in links_on(keyring.read(request))}
    context = {
        "own_clubs": Club.objects.filter(joined),
        "linked_clubs": Club.objects.filter(~joined, pk__in=linked),
        "page": numbered_page(request, Club.objects.filter(~joined, is_public=True), 30),
        "needs_setup": not request.user.is_authenticated and links.needs_setup(),
        "board": empty_board(),
    }
    return render(request, "site/home.html", context)


@holds_names
def setup(request: HttpRequest, key: str) -> HttpResponse:
    if not links.opens_setup(key):
        raise Http404
    form = AccountForm(posted(request))
    if form.is_valid():
        form.instance.is_staff = form.instance.is_superuser = True
        login(request, form.save())
        hand_demo_to_administrators()
        messages.success(request, _("Your account is ready, and administers this site."))
        return redirect("new-club")
    return render(request, "site/setup.html", {"form": form})


def health(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return HttpResponse("ok\n", content_type="text/plain")
