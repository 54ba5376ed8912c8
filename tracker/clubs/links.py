"""One-time links, which stand in for a mail server and a default password."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.core.signing import BadSignature, TimestampSigner
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

DEFAULT_ADDRESS = "http://127.0.0.1:8000"
SETUP_LIFETIME = timedelta(days=3)


def absolute(path: str) -> str:
    """An address for a command to print, with no request to take the host from."""
    noted = settings.DATA_FOLDER / "address"
    last_served = noted.read_text() if noted.exists() else DEFAULT_ADDRESS
    return f"{settings.PUBLIC_URL or last_served}{path}"


def note_address(address: str) -> None:
    (settings.DATA_FOLDER / "address").write_text(address)


def password_path(user: User) -> str:
    """The path of a page that sets the user's password.

    Works until the password changes or the user logs in, for three days at most.
    """
    uid = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("set-password", args=[uid, default_token_generator.make_token(user)])


def needs_setup() -> bool:
    return not User.objects.filter(is_superuser=True).exists()


def setup_path() -> str:
    return reverse("setup", args=[TimestampSigner(salt="setup", sep=".").sign("first")])


def opens_setup(key: str) -> bool:
    try:
        TimestampSigner(salt="setup", sep=".").unsign(key, max_age=SETUP_LIFETIME)
    except BadSignature:
        return False
    return needs_setup()
