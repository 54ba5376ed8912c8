"""Errors for programs: RFC 9457 problem documents."""

from collections.abc import Sequence
from http import HTTPStatus
from typing import TypedDict

from django.http import JsonResponse

MEDIA_TYPE = "application/problem+json"


class FieldError(TypedDict):
    field: str | None
    code: str
    detail: str


def problem_response(status: int, errors: Sequence[FieldError], **more: object) -> JsonResponse:
    document = {
        "type": "about:blank",
        "title": HTTPStatus(status).phrase,
        "status": status,
        "detail": " ".join(dict.fromkeys(error["detail"] for error in errors)),
        "errors": errors,
        **more,
    }
    return JsonResponse(
        document, status=status, content_type=MEDIA_TYPE, json_dumps_params={"ensure_ascii": True}
    )
