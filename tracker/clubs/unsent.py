"""Carry a filled-in form through a login that had lapsed, where no script is there to do it."""

from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponseBase, QueryDict
from django.utils.translation import gettext as _

from tracker.clubs.access import View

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
        if len(fields := request.POST.urlencode()) <= _LONGEST:
            request.session[_KEY] = {request.get_full_path(): fields}
            messages.warning(request, _("Nothing is saved yet. Log in, and your form comes back."))
        return redirect_to_login(request.get_full_path())

    return keeping


def take_unsent(request: HttpRequest) -> QueryDict | None:
    if request.get_full_path() not in request.session.get(_KEY, {}):
        return None
    messages.warning(request, _("This is not saved yet. Check it, and send it again."))
    return QueryDict(request.session.pop(_KEY)[request.get_full_path()])
