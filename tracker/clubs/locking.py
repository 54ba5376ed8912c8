"""For views that check a form against what is stored, and need that to hold until they write."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponseBase

from tracker.clubs.access import View
from tracker.clubs.membership import lock_club, lock_names


def holds_club(view: View) -> View:
    """Make a view hold its club's lock while it writes. Goes below `club_view`."""
    return _holding(view, lambda request: lock_club(request.access.club))


def holds_names(view: View) -> View:
    return _holding(view, lambda request: lock_names())


def _holding(view: View, lock: Callable[[Any], None]) -> View:
    @wraps(view)
    def locked(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if request.method != "POST":
            return view(request, *args, **kwargs)
        with transaction.atomic():
            lock(request)
            return view(request, *args, **kwargs)

    return locked
