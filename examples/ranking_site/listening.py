"""Serve the site, and rebuild it whenever a signed webhook arrives."""

import logging
import time
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from http.client import HTTPException
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Event, Thread

from standardwebhooks.webhooks import Webhook, WebhookVerificationError

LARGEST_BODY = 1_000_000
SECONDS_BETWEEN_BUILDS = 1
SECONDS_AFTER_A_FAILURE = 10


def listen(port: int, secret: str, folder: Path, rebuild: Callable[[], bool]) -> None:
    webhook, is_stale = Webhook(secret), Event()

    class Handler(SimpleHTTPRequestHandler):
        timeout = 10

        def do_POST(self) -> None:
            try:
                length = int(self.headers.get("Content-Length", 0))
                body = self.rfile.read(min(max(length, 0), LARGEST_BODY))
                webhook.verify(body, dict(self.headers))
            except (WebhookVerificationError, ValueError):
                self.send_error(HTTPStatus.UNAUTHORIZED, "Not signed with TOPOUT_WEBHOOK_SECRET")
                return
            # What changed does not matter, so a repeat is harmless and a burst is one build.
            is_stale.set()
            self.send_response(HTTPStatus.NO_CONTENT)
            self.end_headers()

    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), partial(Handler, directory=folder))
    except (OSError, OverflowError) as error:
        raise OSError(f"Cannot listen on port {port}: {error}") from error
    Thread(target=server.serve_forever, daemon=True).start()
    logging.info("Serving the site, and taking webhooks, at http://127.0.0.1:%d/", port)
    is_stale.set()
    while is_stale.wait():
        is_stale.clear()
        try:
            is_done = rebuild()
        except (OSError, HTTPException) as error:
            logging.warning("The site was not rebuilt, and stays as it was: %s", error)
            is_done = False
        if not is_done:
            is_stale.set()
        time.sleep(SECONDS_BETWEEN_BUILDS if is_done else SECONDS_AFTER_A_FAILURE)
