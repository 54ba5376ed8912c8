from typing import Any

from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _
from rest_framework.exceptions import NotAuthenticated
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from tracker.clubs.models import Token


def token_of(request: Request) -> Token | None:
    return request.auth if isinstance(request.auth, Token) else None


def author(request: Request) -> User:
    if not isinstance(request.user, User):
        raise NotAuthenticated
    return request.user


class TokenAllowsMethod(BasePermission):
    message = _("This token is read-only.")

    def has_permission(self, request: Request, view: Any) -> bool:
        token = token_of(request)
        return request.method in SAFE_METHODS or not (token and token.read_only)
