"""Exports, written to a spool at the server's pace and sent from there at each client's.

So a database snapshot lasts only as long as the writing, and those who ask for the same export
share one copy.
"""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Hashable
from typing import Any

from tracker.site.server.threads import Threads
from tracker.web.spool import Spool

logger = logging.getLogger("django.request")

PIECE = 32 * 1024
BUSY_SECONDS = 0.5
SENDING_PAUSE = 0.001
REST_PER_WORK, LONGEST_REST = 3, 3


class BrokenOff(Exception):
    """The export failed midway. The log says why."""


def _subject_of(stream: Any) -> Hashable:
    return stream.subject, stream.get("Content-Encoding")


class Download:
    def __init__(self, stream: Any) -> None:
        self.subject, self.version = _subject_of(stream), stream.version
        self.spool = Spool()
        self.followers = 0
        self.has_begun = self.has_ended = self.is_whole = False
        self._news = asyncio.Event()

    def will_do_for(self, stream: Any) -> bool:
        """One that has not begun will be at least as new as any request so far."""
        is_sound = self.followers and (self.is_whole or not self.has_ended)
        is_current = stream.version == self.version or not self.has_begun
        return bool(_subject_of(stream) == self.subject and is_sound and is_current)

    def announce(self) -> None:
        self._news.set()
        self._news = asyncio.Event()

    async def pieces(self) -> AsyncIterator[bytes]:
        sent = 0
        while not self.has_ended or (self.is_whole and sent < self.spool.size):
            if sent < self.spool.size:
                piece = self.spool.read(sent, PIECE)
                sent += len(piece)
                yield piece
            else:
                await self._news.wait()
        if not self.is_whole:
            raise BrokenOff


class Downloads:
    def __init__(self, threads: Threads) -> None:
        self._threads = threads
        self._open: list[Download] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._sending = asyncio.Lock()
        self._busy_until = 0.0

    def give_way(self) -> None:
        """For a while, have exports rest more than they work. Python runs one thread at a time."""
        self._busy_until = time.monotonic() + BUSY_SECONDS

    @property
    def _is_busy(self) -> bool:
        return time.monotonic() < self._busy_until

    async def follow(self, stream: Any) -> Download:
        """The download that has the stream's content. `leave` it afterwards."""
        for download in self._open:
            if download.will_do_for(stream):
                download.followers += 1
                await self._threads.run(stream.close)
                return download
        download = Download(stream)
        download.followers += 1
        self._open.append(download)
        task = asyncio.create_task(self._make(download, stream))
        self._tasks.add(task)  # the loop would not keep it
        task.add_done_callback(self._tasks.discard)
        return download

    async def pieces_of(self, download: Download) -> AsyncIterator[bytes]:
        """One piece to one client at a time, so that a new request never waits behind hundreds."""
        async for piece in download.pieces():
            async with self._sending:
                await asyncio.sleep(SENDING_PAUSE if self._is_busy else 0)
            yield piece

    def leave(self, download: Download) -> None:
        download.followers -= 1
        self._tidy(download)

    async def _make(self, download: Download, stream: Any) -> None:
        try:
            async with self._threads.turn("exports"):
                download.has_begun = True
                loop = asyncio.get_running_loop()
                download.is_whole = await self._threads.run(self._write, download, stream, loop)
        except Exception:
            logger.exception("An export broke off")
        finally:
            download.has_ended = True
            download.announce()
            self._tidy(download)

    def _write(self, download: Download, stream: Any, loop: asyncio.AbstractEventLoop) -> bool:
        """All in one thread, whose connection has the snapshot."""
        resumed = time.monotonic()
        try:
            for piece in stream if download.followers else ():
                if not download.followers:
                    break
                download.spool.append(piece)
                loop.call_soon_threadsafe(download.announce)
                if self._is_busy:
                    time.sleep(min(REST_PER_WORK * (time.monotonic() - resumed), LONGEST_REST))
                resumed = time.monotonic()
            return download.followers > 0
        finally:
            stream.close()

    def _tidy(self, download: Download) -> None:
        if download.has_ended and not download.followers:
            self._open.remove(download)
            download.spool.close()
