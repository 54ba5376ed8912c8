"""Finish a logout that was tapped with no connection."""

from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from tracker.web.outbox import account_tag

COOKIE = "logged_out"


class LateLogoutMiddleware(MiddlewareMixin):
    """A script cannot delete the session's cookie, so it sets another that names the account."""

    def process_request(self, request: HttpRequest) -> None:
        if (tag := request.COOKIES.get(COOKIE)) and tag == account_tag(request.user):
            logout(request)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if COOKIE in request.COOKIES and response.status_code < 500:
            response.delete_cookie(COOKIE)
        return response
