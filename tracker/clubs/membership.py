"""Founding a club, joining it and leaving it."""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from tracker.clubs.models import Club, Membership, Player, Role


def lock_club(club: Club) -> None:
    """Wait to be the club's only writer, until the transaction ends. Readers never wait.

    On SQLite the transaction itself is the lock.
    """
    list(Club.objects.filter(pk=club.pk).select_for_update(no_key=True).values("pk"))


@transaction.atomic
def found_club(club: Club, owner: User) -> Club:
    club.full_clean()
    club.save()
    Membership.objects.create(club=club, user=owner, role=Role.OWNER)
    return club


def join(club: Club, user: User) -> None:
    Membership.objects.get_or_create(club=club, user=user)


@transaction.atomic
def change_role(membership: Membership, role: str) -> None:
    if role != Role.OWNER:
        _keep_an_owner(membership)
    membership.role = role
    membership.save()


@transaction.atomic
def leave(membership: Membership) -> None:
    _keep_an_owner(membership)
    Player.objects.filter(club=membership.club, user=membership.user).update(user=None)
    membership.delete()


def _keep_an_owner(leaving: Membership) -> None:
    lock_club(leaving.club)
    owners = leaving.club.memberships.filter(role=Role.OWNER).values_list("pk", flat=True)
    if list(owners) == [leaving.pk]:
        raise ValidationError(_("A club needs an owner: make someone else one first."))
