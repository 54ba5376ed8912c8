"""Opening an access link. Previews and prefetching do so too, so it uses up and stores nothing."""

from zoneinfo import ZoneInfo

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from tracker.clubs import link_limits
from tracker.clubs.access import Access, link_ended, unindexed
from tracker.clubs.access_links import find_link, links_on
from tracker.clubs.models import AccessLink
from tracker.web import keyring
from tracker.web.formats import written_date


@never_cache
@require_safe
def open_link(request: HttpRequest, key: str) -> HttpResponse:
    try:
        link_limits.count_opening(request)
    except link_limits.TooFast as limit:
        return unindexed(limit.response(request))
    if _is_prefetch(request):
        # Nobody has chosen to open it yet. A browser drops this reply, and asks again if they do.
        return unindexed(HttpResponse(status=412))
    if not (link := find_link(key)):
        raise Http404
    access = Access(link.club, request.user, keyring=keyring.read(request))
    if link.is_live:
        if link.table is None and not access.is_member and link not in access.links:
            messages.success(request, _welcome(link))
        response = redirect(link.destination)
        keyring.write(request, response, _with_key(access.keyring, key))
        return unindexed(response)
    if access.is_member or access.can_settle(link.table):
        return redirect(link.destination)
    return unindexed(link_ended(request, status=410))


def _welcome(link: AccessLink) -> str:
    if link.lets_log:
        message = _("You can log plays here until %(moment)s. You need no account.")
    else:
        message = _("You can look around here until %(moment)s. You need no account.")
    moment = link.expires_at.astimezone(ZoneInfo(link.club.timezone))
    return message % {"moment": written_date(moment, "moment")}


def _is_prefetch(request: HttpRequest) -> bool:
    purposes = (request.headers.get(name, "") for name in ("Sec-Purpose", "Purpose", "X-Moz"))
    return any("prefetch" in purpose for purpose in purposes)


def _with_key(ring: keyring.Keyring, key: str) -> list[str]:
    """In the order of their worth, since a full ring loses its last: ended links, then tables'."""
    worth = {link.digest: 1 if link.table else 2 for link in links_on(ring)}
    others = [one for one in ring.keys if one != key]
    return [key, *sorted(others, key=lambda one: -worth.get(keyring.digest_of(one), 0))]
