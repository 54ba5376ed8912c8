"""A worker's threads, shared out so that readers always have some.

Each thread keeps one database connection. Whoever waits for a turn holds neither.
"""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any, TypeVar
from weakref import WeakValueDictionary

THREADS_PER_WORKER = 8
KEPT_FOR_READERS = 2
THREADS_PER_QUEUE = 2

ANALYSIS = "/api/v1/analysis/"
"""Posted to, but writes nothing. It needs a core, so its requests take turns among themselves."""

_AREA = re.compile(r"/(api/v1/clubs/|c/)?[^/]*")

Result = TypeVar("Result")


class NoTurn(Exception):
    """The wait for a turn ran out."""


def write_queue_of(path: str) -> str:
    """A club's pages have one queue and its API another, so a busy club holds up no other."""
    if path == ANALYSIS:
        return ANALYSIS
    found = _AREA.match(path)
    return found[0] if found else ""


class Threads:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(THREADS_PER_WORKER)
        self._not_for_readers = asyncio.Semaphore(THREADS_PER_WORKER - KEPT_FOR_READERS)
        self._for_analysis = asyncio.Semaphore(1)
        self._queues: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    async def run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._pool, function, *arguments)

    @asynccontextmanager
    async def turn(self, queue: str, patience: float | None = None) -> AsyncIterator[None]:
        """Wait for the right to `run` something that may take long. Raises `NoTurn`."""
        own = self._queues.setdefault(queue, asyncio.Semaphore(THREADS_PER_QUEUE))
        needed = [self._for_analysis] if queue == ANALYSIS else [own, self._not_for_readers]
        async with AsyncExitStack() as held:
            try:
                async with asyncio.timeout(patience):
                    for semaphore in needed:
                        await held.enter_async_context(semaphore)
            except TimeoutError:
                raise NoTurn from None
            yield
