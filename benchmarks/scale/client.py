"""One connection that asks one thing at a time, and times it."""

import http.client
import json
from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import Any

API = "/api/v1/clubs/crag/"
SECONDS_EACH = 1.5


class Client:
    def __init__(self, port: int, token: str) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=900)
        self.signed = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def open(self, method: str, path: str, body: Any = None, **headers: str) -> Any:
        self.connection.request(method, path, body and json.dumps(body), headers)
        reply = self.connection.getresponse()
        assert reply.status < 300, (path, reply.status, reply.read()[:300])
        return reply

    def read(self, path: str) -> bytes:
        """As a stranger."""
        return self.open("GET", path).read()

    def write(self, method: str, path: str, body: Any = None) -> Any:
        return json.loads(self.open(method, API + path, body, **self.signed).read() or "null")

    def repeats(self, *paths: str) -> list[float]:
        """Milliseconds for reads that have been made before."""
        return typical(*(partial(self.read, path) for path in paths))

    def firsts(self, *paths: str) -> list[float]:
        """Milliseconds for the first read after a write, which no cache can answer."""
        reads = (partial(self.read, path) for path in paths)
        return typical(*reads, prepare=lambda: self.write("PATCH", "", {"name": "Crag"}))


def typical(
    *works: Callable[[], object], prepare: Callable[[], object] = lambda: None, tries: int = 3
) -> list[float]:
    """Each one's lower quartile in milliseconds, over at least so many tries after a warm-up.

    A shared machine's speed drifts, so what is to be compared takes turns.
    """
    rounds: list[list[float]] = []
    while len(rounds) <= tries or (sum(map(sum, rounds)) < SECONDS_EACH and len(rounds) < 400):
        prepare()
        rounds.append([_seconds(work) for work in works])
    return [1000 * sorted(times)[len(times) // 4] for times in zip(*rounds[1:], strict=True)]


def _seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start
