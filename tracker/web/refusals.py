"""Requests that are turned away before any view runs.

The server notes the reason, and Django words the reply, so that it has the usual form and headers.
"""

from enum import Enum, auto

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext_lazy as _

from tracker.web.error_pages import error_response
from tracker.web.outbox import from_outbox

ENVIRON_KEY = "topout.refusal"


class Refusal(Enum):
    CUT_OFF = auto()
    STALLED = auto()
    NO_LENGTH = auto()
    NO_ROOM = auto()
    BUSY = auto()


_REPLIES = {
    Refusal.CUT_OFF: (400, _("Only part of the request arrived. Send it again.")),
    Refusal.STALLED: (408, _("The rest of the request did not arrive in time. Send it again.")),
    Refusal.NO_LENGTH: (411, _("This server needs a Content-Length header with that body.")),
    Refusal.NO_ROOM: (
        503,
        _("The server's disk is full, or taken up by uploads. Try again in a moment."),
    ),
    Refusal.BUSY: (503, _("Too many changes are waiting their turn. Try again in a moment.")),
}


class RefusalMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if not (refusal := request.META.get(ENVIRON_KEY)):
            return None
        if refusal is Refusal.CUT_OFF and from_outbox(request):
            refusal = Refusal.STALLED  # the outbox takes a 400 as final
        status, detail = _REPLIES[refusal]
        return error_response(request, status, str(_("Nothing was saved")), str(detail))
