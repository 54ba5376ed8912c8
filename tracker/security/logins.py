"""Limit how often a password can be guessed."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.translation import ngettext

from tracker.security import counters
from tracker.security.addresses import client_address

PERIOD = 15 * 60
PER_ACCOUNT_AT_ADDRESS = 5
PER_ADDRESS = 30
PER_ACCOUNT = 30
FAMILIAR_FOR = 365 * 24 * 3600


class TooManyFailures(ValidationError):
    def __init__(self, seconds: int) -> None:
        minutes = math.ceil(seconds / 60)
        message = ngettext(
            "Too many wrong passwords. Try again in %(minutes)d minute.",
            "Too many wrong passwords. Try again in %(minutes)d minutes.",
            minutes,
        )
        super().__init__(message, "throttled", {"minutes": minutes, "seconds": seconds})


@contextmanager
def password_attempt(request: HttpRequest, username: str) -> Iterator[None]:
    """Limit the guesses at a check that raises `ValidationError` for a wrong password.

    The attempt is counted first and taken back if it was no failure, so that guesses sent together
    cannot all slip under the limit.
    """
    address = client_address(request)
    pair, familiar = f"pair {address} {username}", f"familiar {address} {username}"
    limits = {pair: PER_ACCOUNT_AT_ADDRESS, f"address {address}": PER_ADDRESS}
    # Strangers elsewhere cannot shut an account out of a place where it has logged in before.
    if not counters.add(familiar, 0, FAMILIAR_FOR).total:
        limits[f"account {username}"] = PER_ACCOUNT
    tallies = {key: counters.add(key, 1, PERIOD) for key in limits}
    failed = False
    try:
        if waits := [one.seconds_left for key, one in tallies.items() if one.total > limits[key]]:
            raise TooManyFailures(max(waits))
        try:
            yield
        except ValidationError:
            failed = True
            raise
        counters.add(pair, -PER_ACCOUNT_AT_ADDRESS, PERIOD)
        counters.add(familiar, PER_ACCOUNT, FAMILIAR_FOR)  # a high count is the last to give way
    finally:
        if not failed:
            for key in limits:
                counters.add(key, -1, PERIOD)
