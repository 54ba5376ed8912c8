"""What every response passes through."""

import logging

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from tracker.error_pages import error_response

logger = logging.getLogger("django.request")

RETRY_SECONDS = 5


class PrivateByDefaultMiddleware(MiddlewareMixin):
    """No shared cache may keep a reply, and a browser must ask before it reuses one."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        response.setdefault("Cache-Control", "private, no-cache")
        return response


class DatabaseOutageMiddleware(MiddlewareMixin):
    """A database that is busy, full or out of reach is a 503, which is worth trying again."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, OperationalError | InterfaceError):
            return None
        logger.error("The database is unavailable: %s", exception)
        detail = _("The database is busy, full or out of reach. Try again in a moment.")
        response = error_response(request, 503, _("Hold the dice"), detail)
        response["Retry-After"] = RETRY_SECONDS
        return response
