"""Run each form's view once, however often the form arrives."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from tracker.once import keys, logins
from tracker.once.repeats import answer_again
from tracker.once.sending import Sending
from tracker.web import outbox
from tracker.web.middleware import outage_response


class _FormRequest(HttpRequest):
    transaction_scope: ExitStack
    sending: Sending | None


class OnceMiddleware:
    """The receipt and what the view writes are one transaction, so neither exists alone.

    That begins in `process_view`, once the body is read and the CSRF check has passed.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: _FormRequest) -> HttpResponse:
        if not outbox.is_form_post(request):
            return self.get_response(request)
        request.sending = None
        try:
            response = self._respond(request)
        except Exception as error:
            response = _outage_or_raise(request, error)
        if request.sending and response.status_code >= 500:
            request.sending.take_back_messages()
        return response

    def process_view(self, request: _FormRequest, view: Any, *rest: Any) -> HttpResponse | None:
        if not outbox.is_form_post(request):
            return None
        try:
            return self._begin(request, is_repeatable=getattr(view, "is_repeatable", False))
        except Exception as error:
            return _outage_or_raise(request, error)

    def _respond(self, request: _FormRequest) -> HttpResponse:
        if outbox.from_outbox(request) and not outbox.is_own_account(request):
            return outbox.unauthorised(_("Log in again to send this."))
        with ExitStack() as request.transaction_scope:
            response = self.get_response(request)
            if response.status_code >= 500:
                _roll_back(request.transaction_scope)
            elif request.sending:
                response = request.sending.conclude(response)
        return response

    def _begin(self, request: _FormRequest, is_repeatable: bool) -> HttpResponse | None:
        key, replaced = keys.key_of(request), keys.replaced_keys(request)
        if is_repeatable:
            request.sending = Sending(request, key) if key else None
            return None
        if outbox.from_outbox(request) and (not key or len(replaced) > outbox.MOST_REPLACED):
            return outbox.refused(_("That request was not understood."))
        if not key:
            return None
        sending = Sending(request, key)
        request.transaction_scope.enter_context(transaction.atomic())
        if sending.claim(replaced):
            request.sending = sending
            return None
        logins.log_in_again(sending.receipt, request)
        return answer_again(request, sending.receipt)


def _roll_back(scope: ExitStack) -> None:
    """Django has made a page of the view's exception, so the transaction has not seen it."""
    scope.__exit__(RuntimeError, RuntimeError(), None)


def _outage_or_raise(request: HttpRequest, error: Exception) -> HttpResponse:
    if response := outage_response(request, error):
        return response
    raise error
