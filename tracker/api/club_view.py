from contextlib import ExitStack
from functools import cached_property
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponseBase
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from tracker.api.permissions import author, token_of
from tracker.api.preconditions import check_if_match
from tracker.api.throttling import ThrottledView
from tracker.clubs.access import Access, open_club
from tracker.clubs.membership import lock_club
from tracker.clubs.models import Club, Role
from tracker.rankings.rating.updating import catch_up_with_pages
from tracker.web import keyring


class ClubView(ThrottledView, GenericAPIView):
    """A resource inside one club: whoever sees the club reads it, and members write."""

    lookup_value_converter = "int"
    read_role: Role | None = None
    write_role = Role.MEMBER
    roles: dict[str, Role] = {}
    """The actions that need more than that."""
    shows_ratings = False

    @cached_property
    def access(self) -> Access:
        request = self.request
        ring = keyring.read(request._request)
        return open_club(self.kwargs["club"], request.user, token_of(request), ring)

    @property
    def club(self) -> Club:
        # While the schema is generated there is no request, and so no club.
        return Club(pk=0) if getattr(self, "swagger_fake_view", False) else self.access.club

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        with ExitStack() as self._until_answered:
            return super().dispatch(request, *args, **kwargs)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        is_write = request.method not in SAFE_METHODS and request.method in self.allowed_methods
        if is_write and "If-Match" in request.headers:
            self._until_answered.enter_context(transaction.atomic())
            lock_club(self.club)  # so that it still matches when the write is made
            del self.access  # which holds the club as it was before the wait
            check_if_match(self)
        if self.shows_ratings and not is_write:
            catch_up_with_pages(self.club)

    def check_permissions(self, request: Request) -> None:
        access = self.access  # first, so that a private club is a 404 whatever else is wrong
        super().check_permissions(request)
        default = self.read_role if request.method in SAFE_METHODS else self.write_role
        if role := self.roles.get(getattr(self, "action", ""), default):
            author(request)
            access.require(role)

    def get_serializer_context(self) -> dict[str, Any]:
        access = None if getattr(self, "swagger_fake_view", False) else self.access
        return {**super().get_serializer_context(), "access": access}
