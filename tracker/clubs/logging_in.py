"""The forms that check a password, each within the limits on guessing."""

from typing import Any

from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm
from django.http import HttpRequest, HttpResponse

from tracker.security.logins import password_attempt


class LoginForm(AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        if self.errors or not self.request:  # then no password is checked
            return self.cleaned_data
        with password_attempt(self.request, self.cleaned_data["username"]):
            return super().clean()


class ChangePasswordForm(PasswordChangeForm):
    def __init__(self, request: HttpRequest, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.request = request

    def clean_old_password(self) -> str:
        with password_attempt(self.request, self.user.get_username()):
            return super().clean_old_password()


def with_throttled_status(response: HttpResponse) -> HttpResponse:
    """Make a page whose form was refused for too many guesses a 429."""
    if form := (getattr(response, "context_data", None) or {}).get("form"):
        for errors in form.errors.as_data().values():
            if errors[0].code == "throttled":
                response.status_code = 429
                response["Retry-After"] = errors[0].params["seconds"]
    return response
