"""How much practice one account may ask of the server."""

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.utils.translation import ngettext

from tracker.environment import RateLimit
from tracker.security.rates import seconds_to_wait

MOST_GAMES = 50
STARTS = RateLimit(10, 60)
TAPS = RateLimit(180, 60)
"""All thinking follows from a start or a tap, so these bound it too."""


def count_start(account: User) -> None:
    _count(f"practice starts {account.pk}", STARTS)


def count_tap(account: User) -> None:
    _count(f"practice taps {account.pk}", TAPS)


def _count(caller: str, rate: RateLimit) -> None:
    if settings.API_RATE and (wait := seconds_to_wait(caller, rate)):
        message = ngettext(
            "The limit is %(most)d a minute. Try again in %(wait)d second.",
            "The limit is %(most)d a minute. Try again in %(wait)d seconds.",
            wait,
        )
        raise ValidationError(message % {"most": rate.requests, "wait": wait}, code="too_fast")
