from collections.abc import Sequence
from typing import Any, TypeVar

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from tracker.api.parsing import validated
from tracker.web.numbers import whole_number
from tracker.web.paging import bad_cursor, page_after

DEFAULT_PAGE_SIZE = 100
MAX_PAGE_SIZE = 500

Listed = TypeVar("Listed")


class PageQuery(serializers.Serializer):
    cursor = serializers.CharField(required=False, help_text=_("Taken from `next`."))
    page_size = serializers.IntegerField(
        min_value=1, max_value=MAX_PAGE_SIZE, default=DEFAULT_PAGE_SIZE
    )


def next_url(request: Request, cursor: object, parameter: str = "cursor") -> str | None:
    if cursor is None:
        return None
    return replace_query_param(request.build_absolute_uri(), parameter, str(cursor))


def slice_of(request: Request, rows: Sequence[Listed]) -> tuple[Sequence[Listed], str | None]:
    """One page of a list that is worked out whole, and the address of the next."""
    query = validated(PageQuery(data=request.query_params))
    start = whole_number(query.get("cursor", "0"))
    if start is None or start >= 10**9:
        raise bad_cursor()
    end = start + query["page_size"]
    return rows[start:end], next_url(request, end if end < len(rows) else None)


class KeysetPagination(BasePagination):
    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        query = validated(PageQuery(data=request.query_params))
        page = page_after(queryset, query.get("cursor"), query["page_size"])
        self.next = next_url(request, page.next_cursor)
        return page.rows

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"results": data, "next": self.next})

    def get_paginated_response_schema(self, schema: Any) -> dict[str, Any]:
        return {
            "type": "object",
            "required": ["results", "next"],
            "properties": {"results": schema, "next": {"type": "string", "nullable": True}},
        }

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        size = {"type": "integer", "minimum": 1, "maximum": MAX_PAGE_SIZE}
        return [
            {"name": "cursor", "in": "query", "schema": {"type": "string"}},
            {"name": "page_size", "in": "query", "schema": size | {"default": DEFAULT_PAGE_SIZE}},
        ]
