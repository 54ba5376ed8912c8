"""What a phone's copy should hold now."""

import hashlib
from dataclasses import dataclass

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import get_language

from tracker.clubs.access_links import links_on
from tracker.clubs.models import Club, Membership
from tracker.web import keyring
from tracker.web.outbox import account_tag, browser_tag

MOST_CLUBS = 10


@dataclass
class KeptPage:
    url: str
    any_query: bool = False  # whether the copy may stand in, whatever the query string


@dataclass
class Inventory:
    account: str
    clubs: list[str]
    pages: list[KeptPage]
    fallback: str  # shown for a page that has no copy
    stamp: str  # changes whenever any of these pages would


def kept_among(request: HttpRequest, slugs: list[str]) -> list[tuple[Club, str]]:
    """Of the clubs that a phone has opened, latest first, those that it may keep, and as whom."""
    ring = keyring.read(request)
    links = [link for link in links_on(ring) if link.lets_log and link.table is None]
    by_slug = {link.club.slug: (link.club, browser_tag(ring, link.club_id)) for link in links}
    own = Membership.objects.filter(user=request.user.pk or 0).select_related("club")
    by_slug |= {one.club.slug: (one.club, one.role + browser_tag(ring, one.club_id)) for one in own}
    return [by_slug[slug] for slug in dict.fromkeys(slugs) if slug in by_slug]


def inventory_for(request: HttpRequest, slugs: list[str]) -> Inventory:
    kept, user = kept_among(request, slugs)[:MOST_CLUBS], request.user
    clubs = [club.slug for club, _standing in kept]
    pages = [
        *(KeptPage(reverse("leaderboard", args=[slug])) for slug in clubs),
        *(KeptPage(reverse("log-play", args=[slug]), any_query=True) for slug in clubs),
    ]
    fallback = reverse("offline", query={"club": sorted(clubs)})
    return Inventory(account_tag(user), clubs, pages, fallback, _stamp(user, kept))


def _stamp(user: User | AnonymousUser, kept: list[tuple[Club, str]]) -> str:
    account = (account_tag(user), user.get_username(), user.is_staff, get_language())
    clubs = sorted((club.pk, standing, club.revision, club.today()) for club, standing in kept)
    return hashlib.sha256(repr((settings.STATIC_URL, account, clubs)).encode()).hexdigest()[:16]
