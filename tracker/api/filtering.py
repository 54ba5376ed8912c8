from typing import Any

import django_filters as filters
from django_filters.rest_framework import DjangoFilterBackend
from drf_spectacular.utils import extend_schema_field
from rest_framework.request import Request

from tracker.rankings.filters import ClubFilterSet


@extend_schema_field(bool)
class FlagFilter(filters.TypedChoiceFilter):
    """Unlike the stock boolean filter, refuses a value that is neither true nor false."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        choices = [("true", "true"), ("false", "false")]
        super().__init__(*args, choices=choices, coerce="true".__eq__, **kwargs)


class ClubFilterBackend(DjangoFilterBackend):
    def get_filterset_kwargs(self, request: Request, queryset: Any, view: Any) -> dict[str, Any]:
        kwargs: dict[str, Any] = super().get_filterset_kwargs(request, queryset, view)
        if issubclass(view.filterset_class, ClubFilterSet):
            kwargs["club"] = view.club
        return kwargs
