"""Access links, which let people view a club or log in it without an account.

Making one
    `issue_link` makes one of the club's own links, and `issue_table_links` one for each of some
    tournament tables. Only a digest is stored, so the server has an address only from the
    function that makes it. To print a slip again, make another link: the first print keeps working.
    `tracker.web.qr.qr_svg` draws an address. Show neither on a page that a viewer can open.

A table's link
    `AccessLink.table` is an id that means nothing here. Such a link is not counted among the
    club's `MOST_LINKS`, nor listed by itself. Opening it leads to the route `tournament-table`,
    with the club's slug and that id. Its holder sees what a viewer sees, and writes only what has
    that `table`. Call `revoke_table_links` when a table ceases to exist.

Holding one
    Opening a link adds its key to the browser's `tracker.web.keyring`. Rights add up, over all of
    a browser's links and its login. `tracker.clubs.access.Access` has them: `links`, `link`,
    `can_log`, `can_settle(table)` and `can_write`.

Writing through one
    A view is closed to a holder's writes unless it has `club_view(..., or_link=True)`. It must
    then ask `tracker.plays.rights.author_of` about each play, draft or live game, and hand the
    answer to `recording`, `scoring` or `writing` as the user, so that history names the link.
"""

import hmac
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from tracker.clubs.membership import lock_club
from tracker.clubs.models import AccessLink, Club, LinkAccess
from tracker.clubs.text import NAME_LENGTH, clean_line, refusal
from tracker.web.keyring import KEY_BYTES, Keyring, digest_of, new_key

MOST_LINKS = 50
LIFETIMES = {LinkAccess.LOG: timedelta(days=1), LinkAccess.VIEW: timedelta(days=30)}
LONGEST_LIFETIME = timedelta(days=366)


class IssuedLink(NamedTuple):
    link: AccessLink
    path: str
    """Holds the key, which is stored nowhere."""

    def url(self, request: HttpRequest) -> str:
        return request.build_absolute_uri(self.path)


@transaction.atomic
def issue_link(
    club: Club,
    owner: User | None,
    access: str,
    label: str = "",
    expires_at: datetime | None = None,
    seed: str = "",
) -> IssuedLink:
    """Make a link to view the club, or also to log in it. Raises `ValidationError`.

    Whoever has the secret `seed`, if one is given, can work its address out again with `recall`.
    """
    lock_club(club)
    check_new_link(club, label, expires_at)
    issued = _unsaved(club, owner, LinkAccess(access), label, expires_at, seed=seed)
    issued.link.save()
    return issued


def check_new_link(club: Club, label: str, expires_at: datetime | None) -> None:
    """Raise what `issue_link` would, for a form that must know before it saves."""
    if club.access_links.for_the_club().live().count() >= MOST_LINKS:
        message = _("A club has at most %(most)d live links. Revoke one first.")
        raise ValidationError(message % {"most": MOST_LINKS}, code="too_many_links")
    clean_line(label, "label", NAME_LENGTH)
    if expires_at:
        _checked_expiry(expires_at)


def issue_table_links(
    club: Club, owner: User | None, labels: Mapping[int, str], expires_at: datetime | None = None
) -> dict[int, IssuedLink]:
    """Make a logging link for each table's id. History names it by its label, cut to fit."""
    issued = {
        table: _unsaved(club, owner, LinkAccess.LOG, label[:NAME_LENGTH], expires_at, table)
        for table, label in labels.items()
    }
    AccessLink.objects.bulk_create(one.link for one in issued.values())
    return issued


@transaction.atomic
def revoke(link: AccessLink) -> None:
    """End a link. Its row stays, since history names it."""
    lock_club(link.club)  # so that no write that it allowed is still to come
    AccessLink.objects.filter(pk=link.pk).live().update(revoked_at=timezone.now())
    link.refresh_from_db()


@transaction.atomic
def revoke_table_links(club: Club, tables: Iterable[int] | None = None) -> None:
    """End the links of these tables, or of all."""
    lock_club(club)
    links = club.access_links.for_tables().live()
    links = links if tables is None else links.filter(table__in=list(tables))
    links.update(revoked_at=timezone.now())


def find_link(key: str) -> AccessLink | None:
    """The link with this key, whether or not it has ended."""
    links = AccessLink.objects.select_related("club")
    return links.filter(digest=digest_of(key), club__deleted_at=None).first()


def recall(link: AccessLink, seed: str) -> IssuedLink | None:
    """A link's address, if it was made with this seed."""
    key = _derived_key(seed, link.created_at)
    is_its_own = bool(seed) and digest_of(key) == link.digest
    return IssuedLink(link, reverse("open-link", args=[key])) if is_its_own else None


def links_on(ring: Keyring) -> list[AccessLink]:
    """The live links that a browser holds, with their clubs."""
    links = AccessLink.objects.live().filter(digest__in=ring.digests, club__deleted_at=None)
    return list(links.select_related("club"))


def _unsaved(
    club: Club,
    owner: User | None,
    access: LinkAccess,
    label: str,
    expires_at: datetime | None,
    table: int | None = None,
    seed: str = "",
) -> IssuedLink:
    now = timezone.now()
    key = _derived_key(seed, now) if seed else new_key()
    link = AccessLink(
        club=club,
        access=access,
        table=table,
        label=clean_line(label, "label", NAME_LENGTH),
        digest=digest_of(key),
        created_by=owner,
        created_at=now,
        expires_at=_checked_expiry(expires_at or now + LIFETIMES[access]),
    )
    return IssuedLink(link, reverse("open-link", args=[key]))


def _derived_key(seed: str, made_at: datetime) -> str:
    moment = made_at.astimezone(UTC).isoformat()
    return urlsafe_base64_encode(hmac.digest(seed.encode(), moment.encode(), "sha256")[:KEY_BYTES])


def _checked_expiry(moment: datetime) -> datetime:
    if moment <= timezone.now():
        raise refusal("expires_at", "past", _("That time has passed. Choose a later one."))
    if moment > timezone.now() + LONGEST_LIFETIME:
        raise refusal("expires_at", "too_late", _("A link lasts a year at most."))
    return moment
