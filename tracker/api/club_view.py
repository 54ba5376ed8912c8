from functools import cached_property
from typing import Any

from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from tracker.api.permissions import author, token_of
from tracker.api.throttling import ThrottledView
from tracker.clubs.access import Access, open_club
from tracker.clubs.models import Club, Role


class ClubView(ThrottledView, GenericAPIView):
    """A resource inside one club: whoever sees the club reads it, and members write."""

    lookup_value_converter = "int"
    read_role: Role | None = None
    write_role = Role.MEMBER
    roles: dict[str, Role] = {}
    """The actions that need more than that."""

    @cached_property
    def access(self) -> Access:
        return open_club(self.kwargs["club"], self.request.user, token_of(self.request))

    @property
    def club(self) -> Club:
        # While the schema is generated there is no request, and so no club.
        return Club(pk=0) if getattr(self, "swagger_fake_view", False) else self.access.club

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
