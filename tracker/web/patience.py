"""Whether the caller waits for long work. A page does not; a program and a command do."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.http import HttpRequest, HttpResponse

_is_patient = ContextVar("is_patient", default=True)


def is_patient() -> bool:
    return _is_patient.get()


@contextmanager
def patience(is_patient: bool) -> Iterator[None]:
    token = _is_patient.set(is_patient)
    try:
        yield
    finally:
        _is_patient.reset(token)


class ImpatientPagesMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with patience(request.path_info.startswith("/api/")):
            return self.get_response(request)
