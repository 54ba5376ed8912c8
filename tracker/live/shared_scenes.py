"""A game's latest scene, drawn once for all who follow it alike."""

from collections.abc import Callable
from secrets import token_hex

from django.core.cache import cache
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.utils.translation import get_language

_ANY_TOKEN = token_hex(32)
"""Stands for the CSRF token, the one thing that differs. Random, so that no name can hold it."""


def shared_scene(
    request: HttpRequest, audience: str, stamp: str, draw: Callable[[str], str]
) -> str:
    """The scene with this stamp. `draw` makes it, given a CSRF token.

    An audience keeps only its latest, so that a long game pushes nothing else out of the cache.
    """
    key = f"scene:{get_language()}:{audience}"
    drawn_at, html = cache.get(key, ("", ""))
    if drawn_at != stamp:
        html = draw(_ANY_TOKEN)
        cache.set(key, (stamp, html))
    return str(html.replace(_ANY_TOKEN, get_token(request)) if _ANY_TOKEN in html else html)
