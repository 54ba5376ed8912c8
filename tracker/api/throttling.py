from django.conf import settings
from django.utils.translation import gettext as _
from rest_framework.exceptions import Throttled
from rest_framework.request import Request

from tracker.api.strictness import StrictOnRequestView
from tracker.security.addresses import client_address
from tracker.security.rates import seconds_to_wait


class ThrottledView(StrictOnRequestView):
    # Not one of the framework's throttles, which never see a request that was refused for its
    # token or its permissions.
    def perform_authentication(self, request: Request) -> None:
        try:
            super().perform_authentication(request)
        finally:
            _count(request)


def _count(request: Request) -> None:
    if not (rate := settings.API_RATE):
        return
    account = getattr(request, "_user", None)  # `user` would authenticate again after a failure
    caller = f"account {account.pk}" if account and account.pk else client_address(request._request)
    if wait := seconds_to_wait(caller, rate):
        detail = _("The limit is %(requests)d requests in %(seconds)d seconds.")
        raise Throttled(wait, detail % rate._asdict())
