"""The seats that a phone plays in its latest games.

A cookie holds them, since a session would end with a lapsed login: `12:02|13:` is seats 0 and 2 of
game 12, and the whole table in game 13.
"""

import re
from collections.abc import Collection
from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from tracker.live.models import LiveGame

NAME = "seats"
LIFETIME = timedelta(days=90)
GAMES_KEPT = 10


def read(request: HttpRequest, game: LiveGame) -> list[int]:
    """The seats that this phone plays, or none if it plays for the whole table.

    In a rematch the phone keeps its players, wherever they sit.
    """
    choices = _choices(request)
    chosen_in: LiveGame | None = game
    while chosen_in and chosen_in.pk not in choices:
        is_worth_asking = any(pk < chosen_in.pk for pk in choices)
        chosen_in = getattr(chosen_in, "rematch_of", None) if is_worth_asking else None
    if not chosen_in:
        return []
    digits = choices[chosen_in.pk]
    names = [name for seat, name in enumerate(chosen_in.names) if str(seat) in digits]
    return [seat for seat, name in enumerate(game.names) if name in names]


def write(
    request: HttpRequest, response: HttpResponse, game: LiveGame, seats: Collection[int]
) -> None:
    choices = _choices(request)
    choices.pop(game.pk, None)
    choices[game.pk] = "".join(map(str, sorted(seats)))
    response.set_cookie(
        NAME,
        _written(dict(list(choices.items())[-GAMES_KEPT:])),
        max_age=LIFETIME,
        path=reverse("live", args=[game.club.slug]),
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )


def stamp(request: HttpRequest) -> str:
    """A text that differs whenever the phone's choice of seats does. It costs no query."""
    return _written(_choices(request))


def _choices(request: HttpRequest) -> dict[int, str]:
    found = re.findall(r"([0-9]{1,18}):([0-9]{0,4})", request.COOKIES.get(NAME, ""))
    return {int(pk): digits for pk, digits in found}


def _written(choices: dict[int, str]) -> str:
    return "|".join(f"{pk}:{digits}" for pk, digits in choices.items())
