from typing import Any

from django_filters.rest_framework import DjangoFilterBackend
from rest_framework.request import Request

from tracker.clubs.models import Role
from tracker.rankings.filters import ClubFilterSet


class ClubFilterBackend(DjangoFilterBackend):
    def get_filterset_kwargs(self, request: Request, queryset: Any, view: Any) -> dict[str, Any]:
        kwargs: dict[str, Any] = super().get_filterset_kwargs(request, queryset, view)
        if issubclass(view.filterset_class, ClubFilterSet):
            kwargs |= {"club": view.club, "is_member": view.access.is_member}
            if any(map(request.query_params.get, view.filterset_class.for_members)):
                view.access.require(Role.MEMBER)  # ignoring it would pass for an answer
        return kwargs
