"""Between granian and Django. All waiting, for a client or for a turn, is done here.

Django's own ASGI handler would start a thread and a database connection for every request, take
in a body of any size, and hold a whole export in memory.
"""

import asyncio
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import closing, suppress
from typing import Any

from django.core.servers.basehttp import get_internal_wsgi_application

from tracker.environment import WRITE_WAIT_SECONDS
from tracker.site.server.downloads import BrokenOff, Downloads
from tracker.site.server.environs import environ_of
from tracker.site.server.orphans import end_with_parent
from tracker.site.server.replies import Reply, pieces_of, reply_to
from tracker.site.server.threads import NoTurn, Threads, write_queue_of
from tracker.web import refusals
from tracker.web.bodies import Application, Body, Environ
from tracker.web.refusals import Refusal

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

STALL_SECONDS = 60
_READS = ("GET", "HEAD", "OPTIONS")
_SWITCH_SECONDS = 0.0005


def create() -> "Gateway":
    # Beside a busy thread, a read waits this long after every row that it fetches.
    sys.setswitchinterval(_SWITCH_SECONDS)
    end_with_parent()
    return Gateway(get_internal_wsgi_application())


class Gateway:
    def __init__(self, application: Application) -> None:
        self._application = application
        self._threads = Threads()
        self._downloads = Downloads(self._threads)

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        self._downloads.give_way()
        environ = environ_of(scope)
        with closing(Body(environ)) as body:
            await _take_in(body, receive)
            reply = await self._answer(environ)
        if reply.export:
            download = await self._downloads.follow(reply.export)
            try:
                await _stream(reply, self._downloads.pieces_of(download), receive, send)
            finally:
                self._downloads.leave(download)
        elif reply.spool:
            with closing(reply.spool):
                await _stream(reply, pieces_of(reply.spool), receive, send)
        else:
            await send(reply.opening())
            await send({"type": "http.response.body", "body": reply.content})

    async def _answer(self, environ: Environ) -> Reply:
        if environ["REQUEST_METHOD"] not in _READS and refusals.ENVIRON_KEY not in environ:
            queue = write_queue_of(environ["PATH_INFO"])
            try:
                async with self._threads.turn(queue, WRITE_WAIT_SECONDS):
                    return await self._threads.run(reply_to, environ, self._application)
            except NoTurn:
                environ[refusals.ENVIRON_KEY] = Refusal.BUSY
        return await self._threads.run(reply_to, environ, self._application)


async def _take_in(body: Body, receive: Receive) -> None:
    try:
        while body.wants_more:
            async with asyncio.timeout(STALL_SECONDS):
                message = await receive()
            if message["type"] == "http.disconnect":
                body.refuse(Refusal.CUT_OFF)
                break
            body.add(message.get("body", b""))
            if not message.get("more_body"):
                break
    except TimeoutError:
        body.refuse(Refusal.STALLED)
    body.hand_over()


async def _stream(reply: Reply, pieces: AsyncIterator[bytes], receive: Receive, send: Send) -> None:
    """Returning before the last message makes granian break the connection, as it should."""
    await send(reply.opening())
    departure = asyncio.ensure_future(_departure(receive))
    try:
        with suppress(TimeoutError, BrokenOff):
            async for piece in pieces:
                if departure.done():
                    return
                async with asyncio.timeout(STALL_SECONDS):
                    await send({"type": "http.response.body", "body": piece, "more_body": True})
            async with asyncio.timeout(STALL_SECONDS):
                await send({"type": "http.response.body", "body": b""})
    finally:
        departure.cancel()


async def _departure(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
