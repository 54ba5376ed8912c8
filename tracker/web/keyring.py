"""What a browser holds in place of a login: a secret of its own, and its access links' keys.

It is a cookie and no session, so that opening a link stores nothing on the server, whatever robot
does it, and logging in or out leaves it alone. Every part is a secret, so none needs signing.
"""

import hashlib
import re
import secrets
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.http import HttpRequest, HttpResponseBase

COOKIE = "keyring"
LIFETIME = timedelta(days=400)  # the most that browsers allow
MOST_KEYS = 40
KEY_BYTES = 18
_KEY = re.compile(r"[\w-]{24}", re.ASCII)


def new_key() -> str:
    return secrets.token_urlsafe(KEY_BYTES)


def is_key(text: str) -> bool:
    return bool(_KEY.fullmatch(text))


def digest_of(key: str) -> str:
    # 144 random bits cannot be guessed, so a fast hash is enough.
    return hashlib.sha256(key.encode()).hexdigest()


@dataclass(frozen=True, repr=False)
class Keyring:
    secret: str = ""
    keys: tuple[str, ...] = ()
    """The latest opened first."""

    @property
    def browser(self) -> UUID | None:
        """Names this browser in tables and pages, where the secret must not be."""
        return UUID(digest_of(self.secret)[:32]) if self.secret else None

    @property
    def digests(self) -> list[str]:
        return [digest_of(key) for key in self.keys]


def read(request: HttpRequest) -> Keyring:
    parts = request.COOKIES.get(COOKIE, "").split(".")[: MOST_KEYS + 1]
    return Keyring(parts[0], tuple(parts[1:])) if all(map(is_key, parts)) else Keyring()


def write(request: HttpRequest, response: HttpResponseBase, keys: list[str]) -> None:
    """The browser keeps its own secret, whichever keys it holds."""
    secret = read(request).secret or new_key()
    set_secret(request, response, COOKIE, ".".join([secret, *keys[:MOST_KEYS]]))


def set_secret(
    request: HttpRequest, response: HttpResponseBase, name: str, value: str, path: str = "/"
) -> None:
    """Set a lasting cookie that no script can read."""
    secure = request.is_secure()
    response.set_cookie(
        name, value, LIFETIME, path=path, secure=secure, httponly=True, samesite="Lax"
    )
