"""One sending of a form, from claiming its key to keeping or giving up the receipt."""

from urllib.parse import unquote_plus, urlsplit

from django.conf import settings
from django.contrib import messages
from django.contrib.messages.storage.base import Message
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import resolve_url
from django.utils.translation import gettext as _

from tracker.once import logins
from tracker.once.models import Receipt
from tracker.web import outbox

# The admin carries the text of a search, which may be a name, from page to page.
_SEARCH_PARAMETERS = {"q", "_changelist_filters"}


class Sending:
    def __init__(self, request: HttpRequest, key: str) -> None:
        self.request = request
        self.receipt = Receipt(key=key)
        self.is_claimed = False
        self._login_before = logins.current_login(request)

    def claim(self, replaced: list[str]) -> bool:
        """Take the key, and void those it replaces. False if it has been used or made void.

        Call it in the view's transaction: a twin then waits here until that has ended.
        """
        key = self.receipt.key
        in_lock_order = sorted([key, *replaced])
        claims = {one: Receipt.objects.get_or_create(key=one) for one in in_lock_order}
        self.receipt, self.is_claimed = claims[key]
        outcomes = [claims[one][0].outcome for one in replaced]
        self.request.replaced_outcomes = list(filter(None, outcomes))  # type: ignore[attr-defined]
        return self.is_claimed

    def conclude(self, response: HttpResponse) -> HttpResponse:
        """Keep the receipt of a success. A refusal leaves none, so it may be sent again."""
        outcome = self._outcome(response)
        if outcome:
            logins.note_login(self.receipt, self.request, self._login_before)
        if outcome and (self.is_claimed or self.receipt.logged_in):
            self._keep(outcome)
        elif self.is_claimed:
            self.receipt.delete()
        if self.is_claimed and outbox.from_outbox(self.request):
            return self._for_outbox(response, outcome)
        return response

    def take_back_messages(self) -> None:
        self._said().clear()

    def _outcome(self, response: HttpResponse) -> str | None:
        if hasattr(response, "outcome"):
            return str(response.outcome)
        if not isinstance(response, HttpResponseRedirect) or self._errors():
            return None
        login_pages = map(resolve_url, [settings.LOGIN_URL, "admin:login"])
        return None if urlsplit(response.url).path in login_pages else response.url

    def _keep(self, outcome: str) -> None:
        self.receipt.outcome = _without_search(outcome)
        self.receipt.was_confirmed = any(one.level < messages.WARNING for one in self._said())
        if self.is_claimed:
            self.receipt.save()
        else:
            Receipt.objects.bulk_create([self.receipt], ignore_conflicts=True)
        Receipt.objects.expired().delete()

    def _for_outbox(self, response: HttpResponse, outcome: str | None) -> HttpResponse:
        if hasattr(response, "outcome") or response.get("Content-Type") == "application/json":
            return response
        if outcome:
            return outbox.done(outcome)
        reason = " ".join(self._errors()) or _("That was not accepted. Check it and try again.")
        self.take_back_messages()
        return outbox.refused(reason)

    def _said(self) -> list[Message]:
        """The view's own messages. Django's public way to read them would use them up."""
        return self.request._messages._queued_messages  # type: ignore[attr-defined,no-any-return]

    def _errors(self) -> list[str]:
        return [str(one) for one in self._said() if one.level >= messages.ERROR]


def _without_search(address: str) -> str:
    parts = urlsplit(address)
    pairs = parts.query.split("&")
    kept = [pair for pair in pairs if unquote_plus(pair.split("=")[0]) not in _SEARCH_PARAMETERS]
    return parts._replace(query="&".join(kept)).geturl()
