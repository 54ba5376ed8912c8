"""Where a webhook may lead: to public addresses, and to those in `TOPOUT_WEBHOOK_HOSTS`."""

import re
import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import NamedTuple
from urllib.parse import urlsplit, urlunsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.encoding import iri_to_uri
from django.utils.translation import gettext as _

from tracker.clubs.text import clean_text, refusal
from tracker.feeds.webhooks.models import URL_LENGTH

_PORTS = {"http": 80, "https": 443}
_HOST = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*\.?|[0-9a-f:.]+")
_LOCAL_NAME = re.compile(r"[^.]+|.*\.(localhost|local|internal|lan|home\.arpa)")
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Some Python that Topout runs on takes each of these for global.
_NOT_PUBLIC = [
    ip_network("168.63.129.16/32"),  # Azure's agent on the host
    ip_network("192.0.0.0/24"),
    ip_network("192.88.99.0/24"),
    ip_network("2001::/23"),  # Teredo and others
    ip_network("2002::/16"),  # 6to4
    ip_network("3fff::/20"),
]


class Target(NamedTuple):
    is_secure: bool
    host: str
    port: int
    path: str


def target_of(url: str) -> Target:
    parts = urlsplit(url)
    path = urlunsplit(("", "", "", parts.query, ""))
    port = _PORTS[parts.scheme] if parts.port is None else parts.port
    return Target(parts.scheme == "https", parts.hostname or "", port, (parts.path or "/") + path)


def may_connect(target: Target, address: str) -> bool:
    """Whether the target may be reached at this address, which its name resolved to."""
    return _is_listed(target.host, target.port) or _is_open(ip_address(address), target.port)


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        if address in _NAT64:
            return is_public(IPv4Address(address.packed[-4:]))
        if address not in _GLOBAL_UNICAST:
            return False
    is_special = address.is_multicast or any(address in network for network in _NOT_PUBLIC)
    return address.is_global and not is_special


def clean_url(text: str) -> str:
    """An address as it is stored, in ASCII. No refusal quotes it.

    This only turns away what is plainly private: it looks up no name, which could be slow, and
    could be answered otherwise later. `may_connect` is the guard.
    """
    text = clean_text(text, "url", URL_LENGTH)
    try:
        url = _in_ascii(text)
        target = target_of(url)
    except (ValueError, KeyError):
        raise _malformed() from None
    if not _HOST.fullmatch(target.host) or not target.port or re.search(r"\s", text):
        raise _malformed()
    if "@" in urlsplit(text).netloc:
        raise refusal("url", "credentials", _("The address cannot hold a username or password."))
    if _is_plainly_private(target):
        message = _(
            "That address is not public. Whoever runs this server can allow its host and port "
            "in TOPOUT_WEBHOOK_HOSTS."
        )
        raise refusal("url", "not_public", message)
    return clean_text(url, "url", URL_LENGTH)


def _in_ascii(url: str) -> str:
    parts = urlsplit(url)
    host = (parts.hostname or "").encode("idna").decode()
    netloc = f"[{host}]" if ":" in host else host
    if parts.port is not None:
        netloc += f":{parts.port}"
    return urlunsplit((parts.scheme, netloc, iri_to_uri(parts.path), iri_to_uri(parts.query), ""))


def _malformed() -> ValidationError:
    message = _("Enter a whole web address, beginning with https:// or http://.")
    return refusal("url", "invalid", message)


def _is_plainly_private(target: Target) -> bool:
    if _is_listed(target.host, target.port):
        return False
    with suppress(ValueError):
        return not _is_open(ip_address(target.host), target.port)
    with suppress(OSError):  # 127.1 and 0x7f000001 are numbers too
        return not _is_open(ip_address(socket.inet_aton(target.host)), target.port)
    return bool(_LOCAL_NAME.fullmatch(target.host.rstrip(".")))


def _is_open(address: IPv4Address | IPv6Address, port: int) -> bool:
    return is_public(address) or _is_listed(str(address), port)


def _is_listed(host: str, port: int) -> bool:
    return (host, port) in settings.WEBHOOK_HOSTS
