"""Make the addresses that a reply spells out begin with `TOPOUT_URL`, port and all."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.utils.deprecation import MiddlewareMixin

_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")


class PublicAddressMiddleware(MiddlewareMixin):
    """A proxy may pass on the host without its port, or name the server as it reaches it."""

    def process_request(self, request: HttpRequest) -> None:
        if not settings.PUBLIC_URL:
            return
        public, host = urlsplit(settings.PUBLIC_URL), request.META.get("HTTP_HOST", "").lower()
        name = public.netloc.removesuffix(f":{public.port}")
        is_proxied = request.META.keys() & {"HTTP_X_FORWARDED_FOR", "HTTP_X_FORWARDED_PROTO"}
        known = {name, *_LOOPBACK}
        if host == name or (is_proxied and (host in known or host.rpartition(":")[0] in known)):
            request.META["HTTP_HOST"] = public.netloc
