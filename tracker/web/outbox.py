"""The server's side of the browser's outbox, which posts to the same routes as the forms.

200 {"outcome": address}    carried out, now or earlier; empty if a later request replaced it
401 {"message": text}       not logged in as that account, its link has ended, or the CSRF token
                            is stale
422 {"message": text, ...}  refused or questioned; the same key may be sent again
"""

from http import HTTPStatus
from typing import TYPE_CHECKING, Any

from django.http import HttpRequest, JsonResponse

from tracker.web import keyring
from tracker.web.marks import carried_out

if TYPE_CHECKING:  # a server imports this before Django is set up
    from django.contrib.auth.models import AnonymousUser, User

ACCOUNT_HEADER = "Topout-Account"
KEY_HEADER = "Idempotency-Key"
REPLACES_HEADER = "Topout-Replaces"
MOST_REPLACED = 100


def account_tag(user: "User | AnonymousUser") -> str:
    """Names an account for good, though a restored backup may give its id to another."""
    return f"{user.pk}-{user.date_joined:%Y%m%d%H%M%S%f}" if user.is_authenticated else ""


def browser_tag(ring: keyring.Keyring, club: int) -> str:
    """Stands in for an account's tag where a link lets someone in, and outlasts any one link."""
    return f"{_browser_prefix(ring)}{club}" if ring.browser else ""


def _browser_prefix(ring: keyring.Keyring) -> str:
    return f"browser-{ring.browser}-"


def is_form_post(request: HttpRequest) -> bool:
    """Whether this is a POST to a page. The API has keys of its own."""
    return request.method == "POST" and not request.path.startswith("/api/")


def from_outbox(request: HttpRequest) -> bool:
    return is_form_post(request) and ACCOUNT_HEADER in request.headers


def is_own_account(request: HttpRequest) -> bool:
    """Whether the entry is this login's or this browser's. What it may do is for the view."""
    claimed, ring = request.headers[ACCOUNT_HEADER], keyring.read(request)
    if ring.browser and claimed.startswith(_browser_prefix(ring)):
        return True
    return bool(claimed) and claimed == account_tag(request.user)


def replaced_and_arrived(request: HttpRequest) -> list[str]:
    """The outcomes of replaced requests that were carried out first, in the header's order."""
    return getattr(request, "replaced_outcomes", [])


def done(location: str, **extra: Any) -> JsonResponse:
    """Tell the outbox that its request was carried out, and where it leads.

    `extra` is not stored, so only the first reply has it.
    """
    return carried_out(JsonResponse({**extra, "outcome": location}), location)


def refused(message: str, **extra: Any) -> JsonResponse:
    return JsonResponse({**extra, "message": message}, status=HTTPStatus.UNPROCESSABLE_ENTITY)


def unauthorised(message: str) -> JsonResponse:
    return JsonResponse({"message": message}, status=HTTPStatus.UNAUTHORIZED)
