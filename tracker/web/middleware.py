"""What every response passes through."""

import errno
import logging
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.contrib.sessions.backends.base import UpdateError
from django.core.signals import got_request_exception
from django.db import InterfaceError, OperationalError
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from tracker.web.error_pages import error_response

logger = logging.getLogger("django.request")

_DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class PrivateByDefaultMiddleware(MiddlewareMixin):
    """No shared cache may keep a reply, and a browser must ask before it reuses one."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        response.setdefault("Cache-Control", "private, no-cache")
        return response


class DatabaseOutageMiddleware(MiddlewareMixin):
    """A database that is busy or out of reach, or a full disk, is a 503: worth trying again."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        super().__init__(get_response)
        with suppress(OSError):
            tempfile.gettempdir()  # found by writing to it, which a full disk would not allow

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        return outage_response(request, exception)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if outage := getattr(request, "outage", None):
            return _unavailable(request, outage)
        if (
            response.status_code < 500
            and request.session.modified
            and not request.session.is_empty()
        ):
            try:
                request.session.save()  # Django would report this failure as a bad request
            except (UpdateError, OperationalError, InterfaceError) as error:
                return self.process_exception(request, error) or response
        return response


def outage_response(request: HttpRequest, error: Exception) -> HttpResponse | None:
    outage = _outage_behind(error)
    return _unavailable(request, outage) if outage else None


@receiver(got_request_exception)
def _note_outage(request: HttpRequest | None = None, **kwargs: Any) -> None:
    """What fails in a middleware or an error page never reaches `process_exception`."""
    if request:
        request.outage = _outage_behind(sys.exception())  # type: ignore[attr-defined]


def _outage_behind(error: BaseException | None) -> BaseException | None:
    """Cleaning up after an outage may raise something else."""
    while error:
        if isinstance(error, OperationalError | InterfaceError):
            return error
        if isinstance(error, OSError) and error.errno in _DISK_FULL:
            return error
        error = error.__context__
    return None


def _unavailable(request: HttpRequest, outage: BaseException) -> HttpResponse:
    logger.error("Unavailable: %s", outage)
    if isinstance(outage, OSError):
        detail = _("The server's disk is full. Try again in a moment.")
    else:
        detail = _("The database is busy, full or out of reach. Try again in a moment.")
    return error_response(request, 503, _("Hold the dice"), detail)
