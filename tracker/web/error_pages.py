"""What a failed request gets: a page for people, and JSON for the API and the outbox."""

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from tracker.web.outbox import from_outbox, refused
from tracker.web.problems import problem_response, status_code_name

RETRY_SECONDS = 5
_LOST_ON_THE_WAY = (408, 411)  # the outbox sends these again


def error_response(request: HttpRequest, status: int, heading: str, detail: str) -> HttpResponse:
    response: HttpResponse
    if request.path.startswith("/api/"):
        code = status_code_name(status)
        response = problem_response(status, [{"field": None, "code": code, "detail": detail}])
    elif status < 500 and status not in _LOST_ON_THE_WAY and from_outbox(request):
        response = refused(detail, status=status)
    else:
        response = _page(request, status, heading, detail)
    if status == 503:
        response["Retry-After"] = RETRY_SECONDS
    return response


def _page(request: HttpRequest, status: int, heading: str, detail: str) -> HttpResponse:
    # The database may be what failed, so only a 403 or 404 asks it who is logged in.
    known = request if status in (403, 404) and hasattr(request, "user") else None
    context = {"status": status, "heading": heading, "detail": detail}
    return HttpResponse(render_to_string("error.html", context, known), status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        return error_response(request, 413, _("Too much at once"), _("A request may be 1 MB."))
    detail = _("The request was malformed, or came to an address other than TOPOUT_URL.")
    return error_response(request, 400, _("That did not make sense"), detail)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = str(exception) or _("Your account may not do that.")
    return error_response(request, 403, _("Not your turn"), detail)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    expired = _("The form had expired. Go back, reload the page and send it again.")
    detail = wrong_origin(request, reason) or expired
    return error_response(request, 403, _("Nothing was saved"), detail)


def wrong_origin(request: HttpRequest, reason: str) -> str | None:
    """Why the CSRF check failed, if it was for the page's address, which no reloading mends."""
    if not reason.startswith("Origin checking failed"):
        return None
    return _(
        "This was sent from %(origin)s, but the server takes its own address to be %(own)s. If "
        "both are this site, it is behind a proxy: whoever runs it must set TOPOUT_URL to the "
        "address that people use, and restart it."
    ) % {
        "origin": request.headers["Origin"][:200],
        "own": settings.PUBLIC_URL or f"{request.scheme}://{request.get_host()}",
    }


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = _("There is nothing at this address, or it belongs to a private club.")
    return error_response(request, 404, _("Bust!"), detail)


def server_error(request: HttpRequest) -> HttpResponse:
    detail = _("Something broke on our side. The server's log says what.")
    return error_response(request, 500, _("Bust!"), detail)
