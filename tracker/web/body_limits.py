"""Refuse a request that is too large before reading any of it."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import Resolver404, resolve
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from tracker.web.error_pages import error_response
from tracker.web.numbers import whole_number

View = TypeVar("View", bound=Callable[..., Any])

_WRAPPING = 64 * 1024  # what a form puts around its files


def accepts_body(size: int) -> Callable[[View], View]:
    """Let a view that takes files receive a body of up to `size` bytes."""

    def mark(view: View) -> View:
        view.max_body = size  # type: ignore[attr-defined]
        return view

    return mark


def is_too_large(path: str, size: int) -> bool:
    return size > settings.DATA_UPLOAD_MAX_MEMORY_SIZE and size > _limit_at(path) + _WRAPPING


def _limit_at(path: str) -> int:
    try:
        view = resolve(path).func
    except Resolver404:
        view = None
    limit: int = getattr(view, "max_body", settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    return limit


class BodyLimitMiddleware(MiddlewareMixin):
    """Django's own limit leaves files out, which anyone could fill the disk with."""

    def process_view(self, request: HttpRequest, view: Any, *rest: Any) -> HttpResponse | None:
        length = whole_number(request.headers.get("Content-Length")) or 0
        if not is_too_large(request.path_info, length):
            return None
        detail = _("The limit here is %(limit)d MB.") % {
            "limit": _limit_at(request.path_info) // 2**20
        }
        return error_response(request, 413, _("Too much at once"), detail)
