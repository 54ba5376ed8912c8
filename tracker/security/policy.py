"""The content security policy. Django has its own only from 6.0."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

HEADER = "Content-Security-Policy"
OWN_ORIGIN_ONLY = "default-src 'self'; base-uri 'none'; form-action 'self'; object-src 'none'"
NO_FRAMING = "frame-ancestors 'none'"


class ContentSecurityPolicyMiddleware(MiddlewareMixin):
    """A view may set `allows_data_images` or `xframe_options_exempt` on its response."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if response.status_code == 304:  # it would replace the policy of the browser's copy
            return response
        if settings.DEBUG and response.status_code >= 400:  # Django's debug pages are inline
            return response
        directives = []
        # A browser shows a PDF in a page of its own making, which the policy would break.
        if response.get("Content-Type") != "application/pdf":
            directives.append(OWN_ORIGIN_ONLY)
        if getattr(response, "allows_data_images", False):
            directives.append("img-src 'self' data:")
        if not getattr(response, "xframe_options_exempt", False):
            directives.append(NO_FRAMING)
        response[HEADER] = "; ".join(directives)
        return response
