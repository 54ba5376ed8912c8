"""How a page differs when the service worker asks for it, to show at some later time."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

HEADER = "Topout-Copy"


def is_for_copy(request: HttpRequest) -> bool:
    return request.method == "GET" and HEADER in request.headers


def copy_context(request: HttpRequest) -> dict[str, Any]:
    """The template context for a page that a phone keeps as a copy.

    It overrides Django's own: messages wait for a page that is seen, and no token is kept.
    """
    if not is_for_copy(request):
        return {}
    return {"is_copy": True, "messages": (), "csrf_token": ""}


class CopyMiddleware(MiddlewareMixin):
    """What is fetched for the copy leaves no other trace in the browser."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if is_for_copy(request):
            response["Cache-Control"] = "no-store"
            response.cookies.clear()
        return response
