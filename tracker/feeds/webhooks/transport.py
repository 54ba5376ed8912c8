"""One POST to an address that somebody typed: guarded, bounded, and following no redirect.

HTTP libraries limit each wait rather than the whole exchange, and look the name up themselves.
"""

import io
import json
import socket
import ssl
import threading
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPResponse
from queue import Empty, SimpleQueue
from typing import Any

from django.utils.http import parse_http_date_safe

from tracker.feeds.webhooks.addresses import Target, may_connect, target_of
from tracker.feeds.webhooks.models import Fault

SECONDS = 10.0
"""For everything, from looking up the name to the last byte that is read."""
REPLY_BYTES = 64 * 1024
MOST_ADDRESSES = 4


@dataclass(frozen=True)
class Reply:
    status: int | None = None
    fault: str = ""
    retry_after: float = 0


class _Failed(Exception):
    def __init__(self, fault: Fault) -> None:
        self.fault = fault


def post(url: str, headers: dict[str, str], body: bytes) -> Reply:
    """Send JSON. Whatever the other end does, this returns within `SECONDS`."""
    target, deadline = target_of(url), time.monotonic() + SECONDS
    try:
        with closing(_open(target, deadline)) as line:
            return _exchange(target, _Bounded(line, deadline), headers, body)
    except _Failed as failure:
        return Reply(fault=failure.fault)
    except TimeoutError:
        return Reply(fault=Fault.TIMEOUT)
    except (OSError, HTTPException, ValueError):
        return Reply(fault=Fault.BAD_REPLY)


def resolve(host: str, port: int) -> list[str]:
    return [str(one[4][0]) for one in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]


def _open(target: Target, deadline: float) -> socket.socket:
    line = _connect(target, deadline)
    if not target.is_secure:
        return line
    with closing(line):  # the secure socket takes it over
        line.settimeout(_left(deadline))
        try:
            return tls_context().wrap_socket(line, server_hostname=target.host)
        except ssl.SSLError:
            raise _Failed(Fault.TLS) from None


@cache
def tls_context() -> ssl.SSLContext:
    return ssl.create_default_context()


def _connect(target: Target, deadline: float) -> socket.socket:
    """The name is looked up once, and the very number that passed the guard is connected to."""
    found = _resolve_in_time(target, deadline)
    allowed = [address for address in found if may_connect(target, address)][:MOST_ADDRESSES]
    if not allowed:
        raise _Failed(Fault.NO_ADDRESS)
    for tried, address in enumerate(allowed):
        share = _left(deadline) / (len(allowed) - tried)
        with suppress(OSError):
            return socket.create_connection((address, target.port), share)
    raise _Failed(Fault.NO_CONNECTION)


def _resolve_in_time(target: Target, deadline: float) -> list[str]:
    """The system's resolver takes no time limit, so it is waited for from outside."""
    answers: SimpleQueue[list[str]] = SimpleQueue()

    def look_up() -> None:
        try:
            answers.put(resolve(target.host, target.port))
        except (OSError, UnicodeError):
            answers.put([])

    threading.Thread(target=look_up, daemon=True).start()
    try:
        return answers.get(timeout=_left(deadline))
    except Empty:
        raise TimeoutError from None


def _exchange(target: Target, line: "_Bounded", headers: dict[str, str], body: bytes) -> Reply:
    connection: Any = HTTPConnection(target.host, target.port)
    connection.default_port = 443 if target.is_secure else 80
    connection.sock, connection.auto_open = line, False
    own = {"Content-Type": "application/json", "User-Agent": "Topout", "Connection": "close"}
    connection.request("POST", target.path, body, own | headers)
    with connection.getresponse() as response:
        return Reply(response.status, retry_after=_retry_after(response))


def _retry_after(response: HTTPResponse) -> float:
    """In seconds. The only body that is ever read is a 429's, where Discord says it exactly."""
    waits, header = [0.0], response.headers.get("Retry-After", "")
    with suppress(ValueError):
        date = parse_http_date_safe(header)
        waits.append(date - time.time() if date else float(header))
    if response.status == HTTPStatus.TOO_MANY_REQUESTS:
        with suppress(Exception):  # the status stands, whatever follows it
            waits.append(float(json.loads(response.read(REPLY_BYTES))["retry_after"]))
    return max(wait for wait in waits if wait >= 0)


def _left(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return seconds


class _Bounded(io.RawIOBase):
    """A socket as `http.client` uses it, with one deadline and one allowance for all its reads."""

    def __init__(self, line: socket.socket, deadline: float) -> None:
        self._line, self._deadline, self._allowance = line, deadline, REPLY_BYTES

    def sendall(self, data: bytes) -> None:
        self._line.settimeout(_left(self._deadline))
        self._line.sendall(data)

    def makefile(self, mode: str) -> io.BufferedReader:
        return io.BufferedReader(self)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._allowance:
            raise _Failed(Fault.BAD_REPLY)
        self._line.settimeout(_left(self._deadline))
        count = self._line.recv_into(buffer, min(len(buffer), self._allowance))
        self._allowance -= count
        return count

    def close(self) -> None:
        """`http.client` calls this while the reply is still unread. `post` closes the socket."""
