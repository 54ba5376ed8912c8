"""Founding a club, joining it and leaving it."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from tracker.clubs.models import Club, Membership, Player, Role

_NAMES_LOCK = 0x70_90_08


class ClubGone(Http404):
    """The club was deleted while this waited for it."""


def lock_club(club: Club) -> None:
    """Wait to be the club's only writer, until the transaction ends. Readers never wait.

    On SQLite the transaction itself is the lock.
    """
    if not Club.objects.filter(pk=club.pk).select_for_update(no_key=True).values("pk"):
        raise ClubGone(_("This club has been deleted."))


def lock_names() -> None:
    """Wait to be the only one taking a username or a club's short name.

    Neither has a row to lock yet. Take this before any club's lock.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_NAMES_LOCK])


@transaction.atomic
def found_club(club: Club, owner: User) -> Club:
    """Validate and save a new club, with its first owner."""
    lock_names()
    club.full_clean()
    club.save()
    Membership.objects.create(club=club, user=owner, role=Role.OWNER)
    return club


def join(club: Club, user: User) -> bool:
    """Make the user a member. False if they were a member already."""
    return Membership.objects.get_or_create(club=club, user=user)[1]


@transaction.atomic
def change_role(membership: Membership, role: str) -> None:
    """Give a member another role. Raises `ValidationError` if no owner would be left."""
    if role != Role.OWNER:
        _keep_an_owner(membership)
    membership.role = role
    membership.save()


@transaction.atomic
def leave(membership: Membership) -> None:
    """End a membership and unlink its player. Raises `ValidationError` for the last owner."""
    _keep_an_owner(membership)
    linked = Player.objects.filter(club=membership.club, user=membership.user)
    linked.update(user=None, former_user=membership.user)
    membership.delete()


@transaction.atomic
def remove(membership: Membership) -> None:
    """Put a member out, and end every invitation to the club and the access links they made.

    They may have any of the invitations, and could use one with a new account.
    """
    leave(membership)
    membership.club.invitations.all().delete()
    made = membership.club.access_links.filter(created_by=membership.user)
    made.live().update(revoked_at=timezone.now())


@transaction.atomic
def hand_over(membership: Membership, successor: User) -> None:
    """Put another account in this one's place. It gets the player, but never the role."""
    club = membership.club
    lock_club(club)
    join(club, successor)
    club.players.filter(user=membership.user).update(user=successor, former_user=membership.user)
    leave(membership)


def check_owner_stays(club: Club, without: Collection[int]) -> None:
    """Refuse to do without these accounts, given by id, if no other owner could log in."""
    owners = set(club.memberships.owners().values_list("user", flat=True))
    if owners and owners <= set(without):
        message = _("%(club)s needs an owner: make someone else one first.")
        raise ValidationError(message % {"club": club}, code="last_owner")


def _keep_an_owner(leaving: Membership) -> None:
    lock_club(leaving.club)
    check_owner_stays(leaving.club, without=[leaving.user_id])
