"""Django's sessions, for pages whose scripts ask things in the background."""

from django.conf import settings
from django.contrib.sessions import middleware
from django.http import HttpRequest, HttpResponse


class SessionMiddleware(middleware.SessionMiddleware):
    """Django deletes the cookie of a lapsed login. A late reply would delete a newer login's."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        response = super().process_response(request, response)
        is_for_a_script = "text/html" not in request.headers.get("Accept", "text/html")
        if is_for_a_script and request.session.is_empty():
            response.cookies.pop(settings.SESSION_COOKIE_NAME, None)
        return response
