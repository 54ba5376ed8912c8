"""A bad network, as a proxy between Chromium and the test server.

Playwright's own faults stop at the page. These reach service workers too.
"""

import http.client
import threading
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MODES = ("ok", "offline", "hold", "lose replies")
PLAIN_HOST = "topout.test"  # Chromium is told that this is 127.0.0.1, and thinks it insecure
_PATIENCE = 30
_PER_CONNECTION = {"connection", "keep-alive", "transfer-encoding", "content-length"}


class Network:
    """Passes requests on to `server_port`, or fails them as `mode` says.

    - "offline": connections are cut, and nothing reaches the server.
    - "hold": requests wait, and reach the server on `release()` even if the browser gave up.
    - "lose replies": the server acts, and the connection is then cut.

    `only(method, path)`, if set, limits the fault. With no server, the answer is 502.
    """

    def __init__(self, server_port):
        self.server_port = server_port
        self.mode = "ok"
        self.only = None
        self.bytes_sent = 0
        self.requests = []  # (method, path) of each one that the browser made
        self._in_flight = 0
        self._releases = 0
        self._changed = threading.Condition()
        self._proxy = _Proxy(("127.0.0.1", 0), _Relay)
        self._proxy.network = self
        self.url = f"http://127.0.0.1:{self._proxy.server_port}"
        self.plain_url = f"http://{PLAIN_HOST}:{self._proxy.server_port}"

    def __enter__(self):
        threading.Thread(target=self._proxy.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.mode, self.only = "offline", None
        self.release()
        self._proxy.shutdown()
        self._proxy.server_close()

    def release(self):
        """Let through what is held now. The mode stays."""
        with self._changed:
            self._releases += 1
            self._changed.notify_all()

    def heal(self):
        """End every fault, and wait until nothing is in flight."""
        with self._changed:
            self.mode, self.only = "ok", None
            self.release()
            assert self._changed.wait_for(lambda: not self._in_flight, _PATIENCE)

    @contextmanager
    def carrying(self, method, path):
        """Count a request as in flight, hold it if need be, and give the mode that it met."""
        with self._changed:
            assert self.mode in MODES
            mode = self.mode if not self.only or self.only(method, path) else "ok"
            self.requests.append((method, path))
            self._in_flight += 1
            if mode == "hold":
                releases = self._releases
                self._changed.wait_for(lambda: self._releases > releases)
        try:
            yield mode
        finally:
            with self._changed:
                self._in_flight -= 1
                self._changed.notify_all()

    def count(self, reply):
        with self._changed:
            self.bytes_sent += len(reply)


class _Proxy(ThreadingHTTPServer):
    request_queue_size = 128
    block_on_close = False


class _Relay(BaseHTTPRequestHandler):
    """One request a connection: Chromium silently repeats one that fails on a reused socket."""

    def handle(self):
        with suppress(ConnectionError):  # the browser has gone
            super().handle()

    def relay(self):
        network = self.server.network
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        if len(body) < length:
            return
        with network.carrying(self.command, self.path) as mode:
            if mode == "offline":
                return
            reply = self._ask(network.server_port, body)
            if mode != "lose replies":
                network.count(reply)
                self.wfile.write(reply)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = relay  # noqa: N815

    def _ask(self, port, body):
        headers = dict(_end_to_end(self.headers.items()))
        try:
            with closing(http.client.HTTPConnection("127.0.0.1", port, _PATIENCE)) as server:
                server.request(self.command, self.path, body or None, headers)
                reply = server.getresponse()
                return _message(reply.status, _end_to_end(reply.getheaders()), reply.read())
        except (OSError, http.client.HTTPException):
            return _message(502, [("Content-Type", "text/plain")], b"Bad gateway")


def _end_to_end(headers):
    return [(name, value) for name, value in headers if name.lower() not in _PER_CONNECTION]


def _message(status, headers, body):
    headers = [*headers, ("Content-Length", len(body)), ("Connection", "close")]
    lines = [f"HTTP/1.1 {status} {http.HTTPStatus(status).phrase}"]
    lines += [f"{name}: {value}" for name, value in headers]
    return "\r\n".join([*lines, "", ""]).encode("latin-1") + body
