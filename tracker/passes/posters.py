"""What a page needs to hand a link out."""

from typing import Any
from urllib.parse import urlsplit

from django.http import HttpRequest
from django.utils.translation import gettext as _

from tracker.clubs.access_links import IssuedLink
from tracker.web.qr import qr_svg


def poster_context(request: HttpRequest, issued: IssuedLink) -> dict[str, Any]:
    url = issued.url(request)
    return {
        "link": issued.link,
        "url": url,
        "qr": qr_svg(url, _("QR code of the link")),
        "is_local": urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1"),
    }
