"""What a phone's copy should hold now."""

import hashlib
from dataclasses import dataclass

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.urls import reverse

from tracker.clubs.models import Membership
from tracker.web.outbox import account_tag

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


def memberships_among(user: User | AnonymousUser, slugs: list[str]) -> list[Membership]:
    """Of the clubs that a phone has opened, latest first, those that it may keep."""
    own = Membership.objects.filter(user=user.pk or 0).select_related("club")
    by_slug = {membership.club.slug: membership for membership in own}
    return [by_slug[slug] for slug in dict.fromkeys(slugs) if slug in by_slug]


def inventory_for(user: User | AnonymousUser, slugs: list[str]) -> Inventory:
    memberships = memberships_among(user, slugs)[:MOST_CLUBS]
    clubs = [membership.club.slug for membership in memberships]
    pages = [
        *(KeptPage(reverse("leaderboard", args=[slug])) for slug in clubs),
        *(KeptPage(reverse("log-play", args=[slug]), any_query=True) for slug in clubs),
    ]
    fallback = reverse("offline", query={"club": sorted(clubs)})
    return Inventory(account_tag(user), clubs, pages, fallback, _stamp(user, memberships))


def _stamp(user: User | AnonymousUser, memberships: list[Membership]) -> str:
    account = (account_tag(user), user.get_username(), user.is_staff)
    clubs = sorted(
        (one.club_id, one.role, one.club.revision, one.club.today()) for one in memberships
    )
    return hashlib.sha256(repr((settings.STATIC_URL, account, clubs)).encode()).hexdigest()[:16]
