"""A form that logs someone in changes their cookies, and its reply may or may not arrive."""

from datetime import timedelta

from django.contrib import auth
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from tracker.once.models import Receipt

LOGIN_GRACE = timedelta(minutes=10)


def current_login(request: HttpRequest) -> str | None:
    """The session's mark of who is logged in, which differs by account and by password."""
    login: str | None = request.session.get(auth.HASH_SESSION_KEY)
    return login


def note_login(receipt: Receipt, request: HttpRequest, before: str | None) -> None:
    """Note on the receipt whom this request logged in, if anyone.

    Only a form with the password in it changes the login, so its key proves as much.
    """
    login = current_login(request)
    if login and login != before and isinstance(request.user, User):
        receipt.logged_in, receipt.login_seal = request.user, _seal(receipt, login)


def log_in_again(receipt: Receipt, request: HttpRequest) -> None:
    """Repeat the login that the receipt records, if it is recent and the password the same.

    Call it only for a request that has passed the CSRF check.
    """
    user = receipt.logged_in
    if not user or not user.is_active or timezone.now() - receipt.at > LOGIN_GRACE:
        return
    login = user.get_session_auth_hash()
    same_password = constant_time_compare(receipt.login_seal, _seal(receipt, login))
    if same_password and login != current_login(request):
        auth.login(request, user)


def _seal(receipt: Receipt, login: str) -> str:
    return salted_hmac("tracker.once.login", receipt.key + login, algorithm="sha256").hexdigest()
