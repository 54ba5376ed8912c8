"""What a view can tell the middleware. One that redirects when it succeeds needs none of this."""

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, TypeVar

from django.http import HttpRequest, HttpResponseBase

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

View = TypeVar("View", bound=Callable[..., Any])
Response = TypeVar("Response", bound=HttpResponseBase)


def repeatable(view: View) -> View:
    """Mark a view as harmless to run twice. It waits for no lock."""
    view.is_repeatable = True  # type: ignore[attr-defined]
    return view


def on_repeat(
    message: "StrOrPromise", when: Callable[[HttpRequest], bool] = lambda request: True
) -> Callable[[View], View]:
    """Say this, and not the general confirmation, to someone who sends the form again."""

    def mark(view: View) -> View:
        view.repeat_message = lambda request: when(request) and message  # type: ignore[attr-defined]
        return view

    return mark


def carried_out(response: Response, location: str) -> Response:
    """Mark a response that is no redirect as a success. A repeat is sent to `location`."""
    response.outcome = location  # type: ignore[attr-defined]
    return response


def long_download(response: Response, subject: Hashable, version: str) -> Response:
    """Mark a stream that is slow to write. Those who ask for one subject may share a copy."""
    response.subject, response.version = subject, version  # type: ignore[attr-defined]
    return response
