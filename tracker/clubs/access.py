"""Who may do what in a club. Pages and the API both ask here."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from django.contrib.auth.models import AnonymousUser, User
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _

from tracker.clubs import link_limits
from tracker.clubs.authors import Holder
from tracker.clubs.models import AccessLink, Club, Membership, Player, Role, Token
from tracker.web import keyring, languages, outbox
from tracker.web.keyring import Keyring

View = Callable[..., HttpResponseBase]
Response = TypeVar("Response", bound=HttpResponseBase)


@dataclass
class Access:
    club: Club
    user: User | AnonymousUser
    token: Token | None = None
    keyring: Keyring = field(default_factory=Keyring)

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

    @cached_property
    def opened_links(self) -> list[AccessLink]:
        """The club's links that this browser has opened, latest first, ended or not."""
        if not (digests := self.keyring.digests):
            return []
        found = self.club.access_links.filter(digest__in=digests)
        return sorted(found, key=lambda link: digests.index(link.digest))

    @cached_property
    def links(self) -> list[AccessLink]:
        """The live ones, widest first. A member has no use for any."""
        live = [] if self.is_member else [link for link in self.opened_links if link.is_live]
        return sorted(live, key=lambda link: (not link.lets_log, link.table is not None))

    @property
    def link(self) -> AccessLink | None:
        return self.links[0] if self.links else None

    @property
    def can_view(self) -> bool:
        return self.club.is_public or self.is_member or bool(self.links)

    @property
    def can_log(self) -> bool:
        """Whether they may log any play, and not only one table's."""
        return self.can_settle(None)

    @property
    def can_write(self) -> bool:
        """Whether there is anything that they may log."""
        return self.is_member or any(link.lets_log for link in self.links)

    def can_settle(self, table: int | None) -> bool:
        return self.is_member or self.holder_for(table) is not None

    def holder_for(self, table: int | None) -> Holder | None:
        """This browser, with the link that lets it log for that table: the table's own, if held."""
        fitting = [link for link in self.links if link.lets_log and link.table in (None, table)]
        link = min(fitting, key=lambda link: link.table is None, default=None)
        return Holder(link, self.keyring.browser) if link and self.keyring.browser else None

    @property
    def why_not_a_logger(self) -> str:
        if self.can_write:
            return _("Your link is for one tournament table, and can settle no other game.")
        if any(link.lets_log for link in self.opened_links):
            return _("Your link has ended. Ask an owner of the club for a new one.")
        return _("Only members of this club can do that.")

    @property
    def browser_tag(self) -> str:
        """What the outbox ties this browser's entries for the club to, if it has opened a link."""
        return outbox.browser_tag(self.keyring, self.club.pk)

    def require(self, role: Role) -> None:
        if not self.is_member:
            raise PermissionDenied(_("Only members of this club can do that."))
        if role == Role.OWNER and not self.is_owner:
            raise PermissionDenied(_("Only an owner of this club can do that."))


class LinkEnded(Http404):
    """The club is private, and the links that let this browser in have all ended."""

    def __init__(self, access: Access) -> None:
        super().__init__(_("There is no such club, or it is private."))
        self.access = access


def open_club(
    slug: str, user: User | AnonymousUser, token: Token | None = None, ring: Keyring | None = None
) -> Access:
    """What this visitor may do in the club, or `Http404`.

    To a stranger, a private club looks exactly like one that does not exist.
    """
    for club in Club.objects.filter(slug=slug).order_by():
        access = Access(club, user, token, ring or Keyring())
        if access.can_view:
            return access
        if access.opened_links:
            raise LinkEnded(access)
    raise Http404(_("There is no such club, or it is private."))


class UserRequest(HttpRequest):
    """A request that is known to be logged in."""

    user: User


class ClubRequest(UserRequest):
    access: Access


def club_view(role: Role | None = None, *, or_link: bool = False) -> Callable[[View], View]:
    """Turn the URL's slug into a club that the visitor may see, and require a role if given.

    With `or_link`, a logging link does in place of membership, and the view must ask
    `tracker.plays.rights` about what it writes. Without, a link's holder can only read.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: ClubRequest, club: str, **kwargs: Any) -> HttpResponseBase:
            try:
                access = request.access = open_club(club, request.user, ring=keyring.read(request))
            except LinkEnded as ended:
                return link_ended(request, 404, ended.access)
            languages.prefer(request, access.club.language)
            try:
                if refusal := _admit(request, role, or_link):
                    return refusal
                with timezone.override(ZoneInfo(access.club.timezone)):
                    response = view(request, access.club, **kwargs)
            except link_limits.TooFast as limit:
                return limit.response(request)
            return unindexed(response) if access.links and not access.club.is_public else response

        return guarded

    return decorate


def _admit(request: ClubRequest, role: Role | None, or_link: bool) -> HttpResponse | None:
    """Raises `PermissionDenied`, or gives the reply that turns the visitor away, if any."""
    access, is_write = request.access, request.method not in ("GET", "HEAD", "OPTIONS")
    if or_link and access.link and access.can_write and role != Role.OWNER:
        if is_write and (holder := access.holder_for(access.link.table)):
            link_limits.count_write(holder)
        return None
    if is_write and access.opened_links and (or_link or not access.club.is_public):
        role = role or Role.MEMBER
    if role and not access.is_member:
        if or_link and access.opened_links and outbox.from_outbox(request):
            return outbox.unauthorised(access.why_not_a_logger)  # it waits for a new link
        if or_link and any(link.lets_log for link in access.opened_links):
            return link_ended(request, 403, access)
        if not request.user.is_authenticated:
            return redirect_to_login(request.get_full_path())
    if role:
        access.require(role)
    return None


def link_ended(request: HttpRequest, status: int, access: Access | None = None) -> HttpResponse:
    """Says nothing of the club, but shows the plays that wait for it on this phone."""
    if outbox.from_outbox(request):
        return outbox.unauthorised(
            _("Your link has ended. Ask an owner of the club for a new one.")
        )
    context = {**_for_outbox(access), "way_back": request.get_full_path()} if access else {}
    return render(request, "clubs/link_ended.html", context, status=status)


def unindexed(response: Response) -> Response:
    response["X-Robots-Tag"] = "noindex, nofollow"
    return response


def club_context(request: HttpRequest) -> dict[str, Any]:
    access = getattr(request, "access", None)
    return {"access": access, "club": access.club, **_for_outbox(access)} if access else {}


def _for_outbox(access: Access) -> dict[str, Any]:
    by_link = bool(access.keyring.keys and not access.is_member and access.opened_links)
    return {"browser_tag": access.browser_tag, "by_link": by_link}
