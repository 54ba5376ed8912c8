"""The secret from which an owner's browser has its links' keys made.

The server stores only digests, so this is how a QR code can be shown again, to a latecomer or after
a double tap: in the browser that made the link, and only while an owner is logged in there.
"""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from tracker.clubs.models import Club
from tracker.web import keyring

COOKIE = "link_seed"


def read(request: HttpRequest) -> str:
    seed = request.COOKIES.get(COOKIE, "")
    return seed if keyring.is_key(seed) else ""


def keep(request: HttpRequest, response: HttpResponse, club: Club, seed: str) -> HttpResponse:
    keyring.set_secret(request, response, COOKIE, seed, path=reverse("links", args=[club.slug]))
    return response
