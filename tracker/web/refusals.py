"""Requests that are turned away before any view runs.

The server notes the reason, and Django words the reply, so that it has the usual form and headers.
"""

from enum import Enum

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext_lazy as _

from tracker.web.error_pages import error_response
from tracker.web.outbox import from_outbox

ENVIRON_KEY = "topout.refusal"


class Refusal(Enum):
    CUT_OFF = 400, _("Only part of the request arrived. Send it again.")
    STALLED = 408, _("The rest of the request did not arrive in time. Send it again.")
    NO_LENGTH = 411, _("This server needs a Content-Length header with that body.")
    NO_ROOM = 503, _("The server's disk is full, or taken up by uploads. Try again in a moment.")
    BUSY = 503, _("Too many changes are waiting their turn. Try again in a moment.")


class RefusalMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if not (refusal := request.META.get(ENVIRON_KEY)):
            return None
        if refusal is Refusal.CUT_OFF and from_outbox(request):
            refusal = Refusal.STALLED  # the outbox takes a 400 as final
        status, detail = refusal.value
        return error_response(request, status, str(_("Nothing was saved")), str(detail))
