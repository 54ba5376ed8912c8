from typing import Any

from django_filters.rest_framework import DjangoFilterBackend
from rest_framework.request import Request

from tracker.rankings.filters import ClubFilterSet


class ClubFilterBackend(DjangoFilterBackend):
    def get_filterset_kwargs(self, request: Request, queryset: Any, view: Any) -> dict[str, Any]:
        kwargs: dict[str, Any] = super().get_filterset_kwargs(request, queryset, view)
        if issubclass(view.filterset_class, ClubFilterSet):
            kwargs["club"] = view.club
        return kwargs
