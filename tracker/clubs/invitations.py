"""Making an invitation, and joining by one."""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from tracker.clubs import membership
from tracker.clubs.access import Access
from tracker.clubs.models import Club, Invitation, Membership, Player, Role
from tracker.clubs.text import NAME_LENGTH, clean_line


@transaction.atomic
def invite(club: Club, owner: User, label: str = "") -> Invitation:
    _prepare(club, owner)
    return club.invitations.create(created_by=owner, label=clean_line(label, "label", NAME_LENGTH))


@transaction.atomic
def invite_again(member: Membership, owner: User) -> Invitation:
    """Invite a new account to take the place of a member who cannot log in.

    The old account is untouched.
    """
    if member.user == owner:
        raise ValidationError(_("You are logged in, so you need no new account."), code="own")
    _prepare(member.club, owner)
    member.club.invitations.filter(replaces=member).delete()
    return member.club.invitations.create(created_by=owner, replaces=member)


def find(key: str, *, lock: bool = False) -> Invitation | None:
    """The usable invitation with this key, if any.

    With `lock`, nobody else can use or end it until the transaction ends.
    """
    matching = Invitation.objects.usable().filter(key=key)
    if lock and (invitation := matching.first()):
        membership.lock_club(invitation.club)
    return matching.first()


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """Add the user to the club, in a member's place if the invitation says so.

    Call it with an invitation that was found with `lock`.
    """
    if not invitation.replaces:
        if membership.join(invitation.club, user):
            Invitation.objects.filter(pk=invitation.pk).update(times_used=F("times_used") + 1)
    elif Access(invitation.club, user).is_member:
        raise ValidationError(_("This link is not for a member of the club."), code="is_member")
    else:
        membership.hand_over(invitation.replaces, user)


def player_handed_over(invitation: Invitation) -> Player | None:
    return Access(invitation.club, invitation.replaces.user).player if invitation.replaces else None


def _prepare(club: Club, owner: User) -> None:
    membership.lock_club(club)
    Access(club, owner).require(Role.OWNER)  # they may have been removed while this waited
    club.invitations.filter(expires_at__lte=timezone.now()).delete()
