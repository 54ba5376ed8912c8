"""Who may do what in a club. Pages and the API both ask here."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any
from zoneinfo import ZoneInfo

from django.contrib.auth.models import AnonymousUser, User
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponseBase
from django.utils import timezone
from django.utils.translation import gettext as _

from tracker.clubs.models import Club, Membership, Player, Role, Token

View = Callable[..., HttpResponseBase]


@dataclass
class Access:
    club: Club
    user: User | AnonymousUser
    token: Token | None = None

    @cached_property
    def role(self) -> str | None:
        if not self.user.is_authenticated:
            return None
        if self.token and self.token.club_id not in (None, self.club.pk):
            return None
        memberships = Membership.objects.filter(club=self.club, user=self.user)
        return next(iter(memberships.values_list("role", flat=True)), None)

    @cached_property
    def player(self) -> Player | None:
        """The player that this member is linked to."""
        return self.club.players.filter(user=self.user.pk).first() if self.is_member else None

    @property
    def is_member(self) -> bool:
        return self.role is not None

    @property
    def is_owner(self) -> bool:
        return self.role == Role.OWNER

    def require(self, role: Role) -> None:
        if not self.is_member:
            raise PermissionDenied(_("Only members of this club can do that."))
        if role == Role.OWNER and not self.is_owner:
            raise PermissionDenied(_("Only an owner of this club can do that."))


def open_club(slug: str, user: User | AnonymousUser, token: Token | None = None) -> Access:
    """What this visitor may do in the club, or `Http404`.

    To a stranger, a private club looks exactly like one that does not exist.
    """
    for club in Club.objects.filter(slug=slug).order_by():
        access = Access(club, user, token)
        if club.is_public or access.is_member:
            return access
    raise Http404(_("There is no such club, or it is private."))


class UserRequest(HttpRequest):
    """A request that is known to be logged in."""

    user: User


class ClubRequest(UserRequest):
    access: Access


def club_view(role: Role | None = None) -> Callable[[View], View]:
    """Turn the URL's slug into a club that the visitor may see, and require a role if given."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: ClubRequest, club: str, **kwargs: Any) -> HttpResponseBase:
            access = request.access = open_club(club, request.user)
            if role:
                if not request.user.is_authenticated:
                    return redirect_to_login(request.get_full_path())
                access.require(role)
            with timezone.override(ZoneInfo(access.club.timezone)):
                return view(request, access.club, **kwargs)

        return guarded

    return decorate


def club_context(request: HttpRequest) -> dict[str, Any]:
    access = getattr(request, "access", None)
    return {"access": access, "club": access.club} if access else {}
