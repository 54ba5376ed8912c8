"""Take in a request's whole body before Django sees any of it.

Django reads a body without `Content-Length` as empty, and one that breaks off as complete.
"""

import threading
from collections.abc import Callable
from contextlib import closing
from io import BytesIO
from typing import Any

from tracker.web import refusals
from tracker.web.body_limits import is_too_large
from tracker.web.numbers import whole_number
from tracker.web.refusals import Refusal
from tracker.web.spool import IN_MEMORY, Spool

Environ = dict[str, Any]
Application = Callable[[Environ, Any], Any]

MOST_ON_DISK = 2**30  # for one process; nobody has been authenticated yet
_TAKEN_IN = "topout.body"
_PIECE = 64 * 1024


class Body:
    """Collects the body for an environ, and then puts it there: all of it, or none."""

    _all_on_disk = 0
    _lock = threading.Lock()

    def __init__(self, environ: Environ) -> None:
        self.environ = environ
        self.is_chunked = _is_chunked(environ)
        self.declared = 0 if self.is_chunked else whole_number(environ.get("CONTENT_LENGTH")) or 0
        self.size = 0
        self._spool = Spool()
        self._on_disk = 0
        self._refusal: Refusal | None = None
        self._is_too_large = is_too_large(environ.get("PATH_INFO", ""), self.declared)

    @property
    def wants_more(self) -> bool:
        if self._refusal or self._is_too_large:
            return False
        return self.is_chunked or self.size < self.declared

    def add(self, data: bytes) -> None:
        self.size += len(data)
        if self.is_chunked and is_too_large(self.environ.get("PATH_INFO", ""), self.size):
            self._is_too_large = True
        elif self.size > IN_MEMORY and not self._reserve(self.size):
            self.refuse(Refusal.NO_ROOM)
        else:
            try:
                self._spool.append(data)
            except OSError:
                self.refuse(Refusal.NO_ROOM)

    def refuse(self, refusal: Refusal) -> None:
        self._refusal = self._refusal or refusal

    def hand_over(self) -> None:
        if self.size < self.declared:
            self.refuse(Refusal.CUT_OFF)
        self.environ.pop("HTTP_TRANSFER_ENCODING", None)
        self.environ[_TAKEN_IN] = True
        self.environ["CONTENT_LENGTH"] = str(max(self.size, self.declared))
        self.environ["wsgi.input"] = BytesIO()
        if self._is_too_large:
            return  # `BodyLimitMiddleware` goes by the length
        if self._refusal:
            self.environ[refusals.ENVIRON_KEY] = self._refusal
        else:
            self._spool.file.seek(0)
            self.environ["wsgi.input"] = self._spool.file

    def close(self) -> None:
        self._spool.close()
        self._reserve(0)

    def _reserve(self, size: int) -> bool:
        with Body._lock:
            total = Body._all_on_disk - self._on_disk + size
            if size and total > MOST_ON_DISK:
                return False
            Body._all_on_disk, self._on_disk = total, size
            return True


def with_whole_bodies(application: Application) -> Application:
    """For any WSGI server. `topout serve` has done this already, without holding a thread."""

    def take_in(environ: Environ, start_response: Any) -> Any:
        if _TAKEN_IN in environ:
            return application(environ, start_response)
        with closing(Body(environ)) as body:
            _read(body, environ)
            body.hand_over()
            return application(environ, start_response)

    return take_in


def _read(body: Body, environ: Environ) -> None:
    # Granian's WSGI shows a break as the end. Only JSON shows by itself whether it is whole.
    hides_breaks = body.is_chunked and environ.get("SERVER_SOFTWARE") == "Granian"
    is_json = environ.get("CONTENT_TYPE", "").startswith("application/json")
    if body.is_chunked and not environ.get("wsgi.input_terminated"):
        body.refuse(Refusal.NO_LENGTH)
    try:
        while body.wants_more:
            most = _PIECE if body.is_chunked else min(_PIECE, body.declared - body.size)
            if not (data := environ["wsgi.input"].read(most)):
                break
            body.add(data)
    except Exception:  # each server has errors of its own for a broken body
        body.refuse(Refusal.CUT_OFF)
    if hides_breaks and not (is_json and body.size):
        body.refuse(Refusal.NO_LENGTH)


def _is_chunked(environ: Environ) -> bool:
    """A server that has joined the chunks itself gives their length."""
    return "HTTP_TRANSFER_ENCODING" in environ and not environ.get("CONTENT_LENGTH")
