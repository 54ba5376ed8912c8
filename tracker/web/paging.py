"""Paging by position in an ordering, which costs the same on every page and never skips a row."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.core.exceptions import ValidationError
from django.core.paginator import Page as NumberedPage
from django.core.paginator import Paginator
from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _

Listed = TypeVar("Listed", bound=Model)


@dataclass(frozen=True)
class Page(Generic[Listed]):
    rows: list[Listed]
    next_cursor: str | None


def page_after(rows: QuerySet[Listed], cursor: str | None, size: int) -> Page[Listed]:
    """The rows that follow the cursor. The queryset's ordering must be unique."""
    ordering = [str(term) for term in rows.query.order_by]
    if cursor:
        rows = rows.filter(_beyond(ordering, _read_cursor(rows, ordering, cursor)))
    found = list(rows[: size + 1])
    if len(found) <= size:
        return Page(found, None)
    last = found[size - 1]
    return Page(found[:size], "_".join(str(getattr(last, term.lstrip("-"))) for term in ordering))


def numbered_page(request: HttpRequest, rows: Any, size: int) -> NumberedPage:
    """The page that `?page=` asks for.

    For lists that grow with players rather than plays, where counting is cheap.
    """
    return Paginator(rows, size).get_page(request.GET.get("page"))


def bad_cursor(parameter: str = "cursor") -> ValidationError:
    message = _("This is not a cursor from a previous page.")
    return ValidationError({parameter: ValidationError(message, code="invalid")})


def _read_cursor(rows: QuerySet, ordering: Sequence[str], cursor: str) -> list[Any]:
    known: dict[str, Any] = {field.name: field for field in rows.model._meta.fields}
    known |= {name: value.output_field for name, value in rows.query.annotations.items()}
    fields = [known[term.lstrip("-")] for term in ordering]
    try:
        return [
            field.clean(part, None) for field, part in zip(fields, cursor.split("_"), strict=True)
        ]
    except (ValidationError, ValueError):
        raise bad_cursor() from None


def _beyond(ordering: Sequence[str], values: Sequence[Any]) -> Q:
    name, lookup = ordering[0].lstrip("-"), "lt" if ordering[0].startswith("-") else "gt"
    strictly = Q(**{f"{name}__{lookup}": values[0]})
    if len(ordering) == 1:
        return strictly
    # The inclusive bound on its own is what lets the database seek in the index.
    return Q(**{f"{name}__{lookup}e": values[0]}) & (strictly | _beyond(ordering[1:], values[1:]))
