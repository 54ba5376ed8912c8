"""Run the WSGI application, and keep its reply for sending without a thread."""

from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from typing import Any

from tracker.site.server.downloads import PIECE
from tracker.web.bodies import Application, Environ
from tracker.web.spool import Spool


@dataclass
class Reply:
    """Has `content`, a `spool`, or an `export` that has yet to be written."""

    status: int = 500
    headers: list[tuple[str, str]] = field(default_factory=list)
    content: bytes = b""
    spool: Spool | None = None
    export: Any = None

    def start(self, status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> None:
        self.status, self.headers = int(status[:3]), headers

    def opening(self) -> dict[str, Any]:
        headers = [
            (name.encode("latin-1"), value.strip().encode("latin-1"))
            for name, value in self.headers
        ]
        return {"type": "http.response.start", "status": self.status, "headers": headers}


def reply_to(environ: Environ, application: Application) -> Reply:
    reply = Reply()
    response = application(environ, reply.start)
    wants_body = environ["REQUEST_METHOD"] != "HEAD"
    if wants_body and hasattr(response, "subject"):  # see `long_download`
        reply.export = response
        return reply
    try:
        if not response.streaming:
            reply.content = response.content
        elif wants_body:
            reply.spool = Spool()
            for piece in response:
                reply.spool.append(piece)
    finally:
        response.close()
    return reply


async def pieces_of(spool: Spool) -> AsyncIterator[bytes]:
    for start in range(0, spool.size, PIECE):
        yield spool.read(start, PIECE)
