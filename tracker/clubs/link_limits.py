"""How fast access links may be opened and written through.

A whole class shares one address and one link, and a live game is a tap a second on each table.
"""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _

from tracker.clubs.authors import Holder
from tracker.environment import RateLimit
from tracker.security.addresses import client_address
from tracker.security.rates import seconds_to_wait
from tracker.web.error_pages import error_response
from tracker.web.outbox import from_outbox

OPENINGS_BY_ADDRESS = RateLimit(600, 60)
WRITES_BY_BROWSER = RateLimit(300, 60)
WRITES_BY_LINK = RateLimit(3000, 60)
ADDITIONS_BY_LINK = RateLimit(300, 3600)
"""Plays logged in the form, and live games started."""


class TooFast(Exception):
    def __init__(self, seconds: int) -> None:
        self.seconds = seconds

    def response(self, request: HttpRequest) -> HttpResponse:
        detail = _("Too much has come at once. Try again in a while.")
        response: HttpResponse
        if from_outbox(request):  # which keeps the entry, and tries again
            response = JsonResponse({"message": detail}, status=429)
        else:
            response = error_response(request, 429, _("Hold the dice"), detail)
        response["Retry-After"] = self.seconds
        return response


def count_opening(request: HttpRequest) -> None:
    _count(f"link openings {client_address(request)}", OPENINGS_BY_ADDRESS)


def count_write(holder: Holder) -> None:
    _count(f"link browser {holder.browser}", WRITES_BY_BROWSER)
    _count(f"link writes {holder.link.digest}", WRITES_BY_LINK)


def count_addition(author: object) -> None:
    if isinstance(author, Holder):
        _count(f"link additions {author.link.digest}", ADDITIONS_BY_LINK)


def _count(caller: str, rate: RateLimit) -> None:
    if seconds := seconds_to_wait(caller, rate):
        raise TooFast(seconds)
