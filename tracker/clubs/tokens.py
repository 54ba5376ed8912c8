"""API tokens: shown once, then known only by their digest."""

import hashlib
import secrets

from django.contrib.auth.models import User

from tracker.clubs.models import Club, Token

PREFIX = "topout_"


def issue_token(
    user: User, *, label: str = "", read_only: bool = False, club: Club | None = None
) -> str:
    """Make an API token and return its secret, which cannot be had again.

    With `club`, it opens that club alone.
    """
    secret = PREFIX + secrets.token_urlsafe(32)
    Token.objects.create(
        user=user, label=label, read_only=read_only, club=club, digest=_digest(secret)
    )
    return secret


def find_token(secret: str) -> Token | None:
    """The token with this secret, or None if there is none or its account is inactive."""
    try:
        return Token.objects.select_related("user").get(
            digest=_digest(secret), user__is_active=True
        )
    except Token.DoesNotExist:
        return None


def _digest(secret: str) -> str:
    # 256 random bits cannot be guessed, so a fast hash is enough.
    return hashlib.sha256(secret.encode()).hexdigest()
