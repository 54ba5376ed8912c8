"""Which language a request is answered in."""

from django.conf import settings
from django.core.signals import request_finished
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.locale import LocaleMiddleware
from django.utils import translation
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from django.views.i18n import set_language

from tracker.web.marks import repeatable


class LanguageMiddleware(LocaleMiddleware):
    """The switch's choice, or else the browser's. Programs read the API, so that is English."""

    def process_request(self, request: HttpRequest) -> None:
        if _is_for_api(request):
            translation.activate(settings.LANGUAGE_CODE)
        else:
            super().process_request(request)

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        return response if _is_for_api(request) else super().process_response(request, response)


def prefer(request: HttpRequest, language: str) -> None:
    """Use this language for a reader who states none, such as a chat's preview or a feed reader."""
    states_one = settings.LANGUAGE_COOKIE_NAME in request.COOKIES or request.headers.get(
        "Accept-Language", ""
    ).strip("* ")
    if not states_one and not _is_for_api(request):
        translation.activate(language)


@repeatable
@csrf_exempt  # or every page would have to give a stranger a cookie
@require_POST
def switch(request: HttpRequest) -> HttpResponse:
    return set_language(request)


def _is_for_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


@receiver(request_finished)
def _forget_language(**kwargs: object) -> None:
    """Threads are reused, also to write the exports that all readers share."""
    translation.deactivate()
