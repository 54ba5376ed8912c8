"""Serve static files compressed, and to be kept for ever under their hashed addresses."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from whitenoise.middleware import WhiteNoiseMiddleware

UNHASHED = "/static/"


class StaticFilesMiddleware(WhiteNoiseMiddleware):
    """Addresses without the hash work too, for other sites that link to the icon or the styles."""

    static_prefix: str

    def add_files_from_finders(self) -> None:
        for self.static_prefix in (UNHASHED, settings.STATIC_URL):
            super().add_files_from_finders()

    def immutable_file_test(self, path: str, url: str) -> bool:
        return not settings.DEBUG and url.startswith(settings.STATIC_URL)

    @staticmethod
    def serve(static_file: Any, request: HttpRequest) -> HttpResponseBase:
        response: HttpResponseBase = WhiteNoiseMiddleware.serve(static_file, request)
        is_text = response.get("Content-Type", "").startswith(("text/", "image/svg"))
        if is_text and response.status_code == 200 and request.method == "GET":
            return GZipMiddleware(lambda request: response).process_response(request, response)
        return response
