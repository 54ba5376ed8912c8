"""One connection that asks one thing at a time, and times it."""

import http.client
import json
from collections.abc import Callable
from statistics import median
from time import perf_counter
from typing import Any

API = "/api/v1/clubs/crag/"
SECONDS_EACH = 1.0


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

    def repeat(self, path: str) -> float:
        """Milliseconds for a read that has been made before."""
        return typical(lambda: self.read(path))

    def first(self, path: str) -> float:
        """Milliseconds for the first read after a write, which no cache can answer."""
        return typical(lambda: self.read(path), lambda: self.write("PATCH", "", {"name": "Crag"}))


def typical(work: Callable[[], object], prepare: Callable[[], object] = lambda: None) -> float:
    """The median in milliseconds, after a warm-up, of at least three tries."""
    times: list[float] = []
    work()
    while len(times) < 3 or (sum(times) < SECONDS_EACH and len(times) < 400):
        prepare()
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return 1000 * median(times)
