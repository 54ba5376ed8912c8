"""Turn every refusal, ours or the framework's, into a problem document."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.http import HttpResponse
from django.utils.translation import gettext as _
from rest_framework.views import exception_handler

from tracker.api.merged import PlayerMerged
from tracker.clubs.submitting import errors_by_field
from tracker.feeds.changes import VoidedCursor
from tracker.plays.tables import TableSettled
from tracker.plays.writing import StaleVersion
from tracker.web.problems import MOST_ERRORS, FieldError, problem_response

_LONGEST_FIELD = 100
_LONGEST_DETAIL = 1000


def handle_exception(exception: Exception, context: dict[str, Any]) -> HttpResponse | None:
    if isinstance(exception, StaleVersion | TableSettled):
        return problem_response(409, [*_from_django(exception, "version")])
    if isinstance(exception, VoidedCursor):
        return problem_response(410, [*_from_django(exception, "since")])
    if isinstance(exception, PlayerMerged):
        error = FieldError(field=None, code="not_found", detail=str(exception))
        return problem_response(404, [error], merged_into=exception.into.pk)
    if isinstance(exception, ValidationError):
        return problem_response(400, _abridged(_from_django(exception)))
    if (standard := exception_handler(exception, context)) is None:
        return None
    response = problem_response(standard.status_code, _abridged(_from_framework(standard.data)))
    for header in ("Retry-After", "WWW-Authenticate"):
        if header in standard:
            response[header] = standard[header]
    return response


def _abridged(errors: Iterator[FieldError]) -> list[FieldError]:
    """Errors quote the request, so a large one would get a larger reply."""
    listed = [
        FieldError(
            field=error["field"] and _clipped(error["field"], _LONGEST_FIELD),
            code=error["code"],
            detail=_clipped(error["detail"], _LONGEST_DETAIL),
        )
        for error in islice(errors, MOST_ERRORS)
    ]
    if next(errors, None):
        detail = _("Only the first %(count)d errors are listed.") % {"count": MOST_ERRORS}
        listed.append(FieldError(field=None, code="more_errors", detail=detail))
    return listed


def _clipped(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"


def _from_django(refusal: ValidationError, default: str | None = None) -> Iterator[FieldError]:
    for field, errors in errors_by_field(refusal).items():
        for error in errors:
            yield FieldError(
                field=default if field == NON_FIELD_ERRORS else field,
                code=error.code or "invalid",
                detail=error.messages[0],
            )


def _from_framework(detail: Any, field: str = "") -> Iterator[FieldError]:
    if isinstance(detail, dict):
        for key, inner in detail.items():
            if key == "non_field_errors" or isinstance(inner, str):
                yield from _from_framework(inner, field)
            else:
                step = f"[{key}]" if isinstance(key, int) else f".{key}" if field else key
                yield from _from_framework(inner, field + step)
    elif isinstance(detail, list):
        for index, inner in enumerate(detail):
            yield from _from_framework(
                inner, field if isinstance(inner, str) else f"{field}[{index}]"
            )
    else:
        yield FieldError(field=field or None, code=detail.code or "invalid", detail=str(detail))
