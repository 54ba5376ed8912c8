"""Receivers on loopback. The chats enforce what their services document, and are no more."""

import json
import re
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from django.utils import timezone
from standardwebhooks import Webhook

from tests.feeds.webhooks.fence import LOOPBACK

REPLY_BODY = b"the receiver's own business"


@dataclass
class Call:
    path: str
    headers: dict
    body: bytes


class Receiver(ThreadingHTTPServer):
    """Accepts calls, but first uses up `answers`: each a status, (status, headers, body), or a
    function that is given the socket."""

    kind, path = "json", "/hook"
    request_queue_size = 512

    def __init__(self, tls=None):
        super().__init__((LOOPBACK, 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.port = self.server_address[1]
        self.url = f"http://{LOOPBACK}:{self.port}{self.path}"
        self.answers, self.calls, self.accepted, self.faults = [], [], [], []
        self.secret = None
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def answer(self, call):
        self.calls.append(call)
        if self.answers:
            return self.answers.pop(0)
        try:
            return self.take(call)
        except Exception as fault:
            self.faults.append(fault)
            return 400

    def take(self, call):
        self.accepted.append(
            Webhook(self.secret).verify(call.body, call.headers) if self.secret else call.body
        )
        return 200

    def silence(self, line):
        """An answer that never comes."""
        self.closing.wait()

    @property
    def types(self):
        return [event["type"] for event in self.accepted]


class Discord(Receiver):
    """`accepted` holds each message as it would be shown."""

    kind, path = "discord", "/api/webhooks/1234/discord-password"

    def take(self, call):
        post = json.loads(call.body)
        assert parse_qs(urlsplit(call.path).query)["wait"] == ["true"]
        assert 0 < len(post["content"].encode("utf-16-le")) // 2 <= 2000
        assert post["allowed_mentions"] == {"parse": []}
        unescaped = re.sub(r"\\.|\nhttps://topout\.test\S+$", "x", post["content"])
        assert not re.search(r"[*_~`|<@\[\\]|://|:\w+:|^([->#]|\d+\. )", unescaped, re.MULTILINE)
        self.accepted.append(re.sub(r"\\(\W|_)", r"\1", post["content"]))
        return 200


class Slack(Receiver):
    """`accepted` holds each message as it would be shown."""

    kind, path = "slack", "/services/T1/B2/slack-password"
    last_post = None

    def take(self, call):
        post = json.loads(call.body)
        assert not self.last_post or (timezone.now() - self.last_post).total_seconds() >= 1
        self.last_post = timezone.now()
        assert post["mrkdwn"] is False
        assert not post.get("link_names")
        assert 0 < len(post["text"]) <= 4000
        assert not re.search("[<>]|&(?!amp;|lt;|gt;)", post["text"])
        shown = post["text"].replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
        self.accepted.append(shown.replace("\N{WORD JOINER}", ""))
        return 200


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        with suppress(OSError):
            body = self.rfile.read(length := int(self.headers["Content-Length"]))
            if len(body) == length:  # or the sender was killed
                self.reply(self.server.answer(Call(self.path, dict(self.headers), body)))

    def reply(self, answer):
        if callable(answer):
            answer(self.connection)
            return
        status, headers, body = answer if isinstance(answer, tuple) else (answer, {}, REPLY_BODY)
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *details):
        pass
