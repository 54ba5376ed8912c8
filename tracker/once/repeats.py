"""The answer to a form that has been sent before."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import get_token
from django.utils.translation import gettext as _

from tracker.once import keys
from tracker.once.models import Receipt
from tracker.web import error_pages, outbox


def answer_again(request: HttpRequest, receipt: Receipt) -> HttpResponse:
    if outbox.from_outbox(request):
        return outbox.done(receipt.outcome)
    if not _first_confirmation_waits(request) and (confirmation := _confirmation(request, receipt)):
        messages.success(request, confirmation)
    return HttpResponseRedirect(receipt.outcome)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Answer a failed CSRF check, allowing for the outbox and for a login sent twice.

    Logging in changes the CSRF secret, so a form that did so fails the check next time. Such a
    repeat changes nothing: it only leads on someone who is already logged in by it.
    """
    if outbox.from_outbox(request):
        get_token(request)  # sends the cookie, for the next try
        expired = _("The page had expired. Try again.")
        return outbox.unauthorised(error_pages.wrong_origin(request, reason) or expired)
    if outbox.is_form_post(request) and request.user.is_authenticated:
        own_logins = Receipt.objects.filter(logged_in=request.user)
        if receipt := own_logins.filter(key=keys.key_of(request)).first():
            return answer_again(request, receipt)
    return error_pages.csrf_failure(request, reason)


def _first_confirmation_waits(request: HttpRequest) -> bool:
    storage: Any = messages.get_messages(request)
    waiting = list(storage)
    storage.used = False
    return any(message.level < messages.WARNING for message in waiting)


def _confirmation(request: HttpRequest, receipt: Receipt) -> str | None:
    view = request.resolver_match.func if request.resolver_match else None
    if (own := getattr(view, "repeat_message", None)) and (message := own(request)):
        return str(message)
    # Where the first reply had no message, the page that it leads to speaks for itself.
    return _("Done. That was sent twice, and counts once.") if receipt.was_confirmed else None
