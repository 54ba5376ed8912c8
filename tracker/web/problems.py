"""Errors for programs: RFC 9457 problem documents."""

from collections.abc import Sequence
from http import HTTPStatus
from typing import TypedDict

from django.http import JsonResponse

MEDIA_TYPE = "application/problem+json"
MOST_ERRORS = 50
# Python 3.13 renamed these.
_TITLES = {413: "Request Entity Too Large", 422: "Unprocessable Entity"}


class FieldError(TypedDict):
    field: str | None
    code: str
    detail: str


def status_code_name(status: int) -> str:
    return _title(status).lower().replace(" ", "_")


def _title(status: int) -> str:
    return _TITLES.get(status) or HTTPStatus(status).phrase


def problem_response(status: int, errors: Sequence[FieldError], **more: object) -> JsonResponse:
    document = {
        "type": "about:blank",
        "title": _title(status),
        "status": status,
        "detail": " ".join(dict.fromkeys(error["detail"] for error in errors)),
        "errors": errors,
        **more,
    }
    return JsonResponse(
        document, status=status, content_type=MEDIA_TYPE, json_dumps_params={"ensure_ascii": True}
    )
