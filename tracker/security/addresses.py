"""Where a request comes from."""

from functools import lru_cache
from ipaddress import IPv6Address, IPv6Network, ip_address

from django.conf import settings
from django.http import HttpRequest


def client_address(request: HttpRequest) -> str:
    """The client's address, as far as the trusted proxies vouch for it.

    Each proxy appends whom it heard from; whatever stands before that is the client's word.
    """
    if proxies := settings.PROXIES:
        hops = request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")
        if len(hops) >= proxies and (address := _subscriber(hops[-proxies].strip()[:64])):
            return address
    return _subscriber(request.META.get("REMOTE_ADDR", ""))


@lru_cache(maxsize=1024)
def _subscriber(text: str) -> str:
    if text.startswith("["):  # some proxies add the port
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ip_address(text)
    except ValueError:
        return ""
    if isinstance(address, IPv6Address):  # one household has a whole /64 to choose from
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return str(address)
