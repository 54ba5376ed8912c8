"""Carry a filled-in form through a lapsed login or link, where no script is there to do it."""

from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponseBase, QueryDict
from django.utils.translation import gettext as _

from tracker.clubs.access import LinkEnded, View, open_club
from tracker.clubs.models import AccessLink
from tracker.web import keyring, outbox

_KEY = "unsent_form"
_LONGEST = 32 * 1024  # any honest form fits, and a stranger can store no more


def kept_through_login(view: View) -> View:
    """Keep a form that was posted while logged out, and ask for a login.

    The view shows the form again with `take_unsent`. It is never sent by itself.
    """

    @wraps(view)
    def keeping(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        if request.user.is_authenticated or "seat0-name" not in request.POST:
            return view(request, **kwargs)
        links = _logging_links(request, kwargs["club"])
        if outbox.from_outbox(request) or any(link.is_live for link in links):
            return view(request, **kwargs)
        if is_kept := len(fields := request.POST.urlencode()) <= _LONGEST:
            request.session[_KEY] = {request.get_full_path(): fields}
        if links:
            return view(request, **kwargs)  # which says that the link has ended
        if is_kept:
            messages.warning(request, _("Nothing is saved yet. Log in, and your form comes back."))
        return redirect_to_login(request.get_full_path())

    return keeping


def _logging_links(request: HttpRequest, slug: str) -> list[AccessLink]:
    try:
        access = open_club(slug, request.user, ring=keyring.read(request))
    except LinkEnded as ended:
        access = ended.access
    except Http404:
        return []
    return [link for link in access.opened_links if link.lets_log]


def take_unsent(request: HttpRequest) -> QueryDict | None:
    if request.get_full_path() not in request.session.get(_KEY, {}):
        return None
    messages.warning(request, _("This is not saved yet. Check it, and send it again."))
    return QueryDict(request.session.pop(_KEY)[request.get_full_path()])
