"""The gateway's deadlines and sharing, with stand-ins for the clients and for Django."""

import asyncio
import subprocess
import sys
import threading
from http.client import IncompleteRead
from io import BytesIO
from pathlib import Path

import django
import pytest
from django.http import HttpResponse, StreamingHttpResponse

from tests.installation import Server
from tests.postgres import free_port
from tracker.site.server import gateway
from tracker.site.server.environs import environ_of
from tracker.web import bodies, refusals
from tracker.web.marks import long_download
from tracker.web.refusals import Refusal
from tracker.web.spool import IN_MEMORY

EXPORT = [bytes([number]) * 50_000 for number in range(20)]


@pytest.fixture(autouse=True)
def _no_database(monkeypatch):
    monkeypatch.setattr("django.core.signals.request_finished.send", lambda **sender: None)


def scope(method="GET", path="/", **headers):
    return {
        "method": method,
        "raw_path": path.encode(),
        "query_string": b"",
        "http_version": "1.1",
        "scheme": "http",
        "server": ("127.0.0.1", 80),
        "client": ("127.0.0.1", 1),
        "headers": [(k.replace("_", "-").encode(), v.encode()) for k, v in headers.items()],
    }


class Client:
    """Sends nothing after the headers, and reads only while `reading` is set."""

    def __init__(self, server, *request, reads=True, **headers):
        self.body, self.is_whole = b"", False
        self.reading, self.has_headers, self.left = (asyncio.Event() for _ in range(3))
        if reads:
            self.reading.set()
        self.done = asyncio.create_task(server(scope(*request, **headers), self.say, self.hear))

    async def say(self):
        await self.left.wait()
        return {"type": "http.disconnect"}

    async def hear(self, message):
        self.has_headers.set()
        if "body" in message:
            await self.reading.wait()
            self.body += message["body"]
            self.is_whole = not message.get("more_body")


def serving(view):
    def application(environ, start_response):
        refusal = environ.get(refusals.ENVIRON_KEY)
        response = HttpResponse(refusal.name) if refusal else view(environ)
        start_response("200 OK", list(response.items()))
        return response

    return gateway.Gateway(application)


def exporting(write):
    def view(environ):
        subject, version = environ["PATH_INFO"], environ.get("HTTP_VERSION", "")
        return long_download(StreamingHttpResponse(write()), subject, version)

    return serving(view)


def run(trial):
    asyncio.run(asyncio.wait_for(trial(), 60))


def test_a_stalled_upload_is_given_up(monkeypatch):
    async def trial():
        client = Client(serving(None), "POST", content_length="9")
        await client.done
        assert client.body == b"STALLED"

    monkeypatch.setattr(gateway, "STALL_SECONDS", 0.01)
    run(trial)


def test_stalled_clients_share_an_export_which_ends_without_them():
    written = []

    def write():
        yield from EXPORT
        written.append(threading.get_ident())

    async def trial():
        server = exporting(write)
        stalled = [Client(server, reads=False) for _ in range(200)]
        for client in stalled:
            await client.has_headers.wait()
        await (reader := Client(server)).done
        assert (reader.body, reader.is_whole, len(written)) == (b"".join(EXPORT), True, 1)

        for other in [{"version": "newer"}, {}]:
            await Client(server, "GET", "/" if other else "/another-club/", **other).done
        assert len(written) == 3

        stalled[0].reading.set()
        await stalled[0].done
        assert stalled[0].body == reader.body

    run(trial)


def test_a_client_that_never_reads_is_given_up_with_its_copy(monkeypatch):
    begun = []

    def write():
        begun.append(True)
        yield from EXPORT

    async def trial():
        server = exporting(write)
        for _ in range(2):
            await (client := Client(server, reads=False)).done
            assert not client.is_whole
        assert len(begun) == 2

    monkeypatch.setattr(gateway, "STALL_SECONDS", 0.01)
    run(trial)


def test_an_export_stops_when_its_client_leaves():
    ended = threading.Event()

    def write():
        try:
            while True:
                yield b"more"
        finally:
            ended.set()

    async def trial():
        client = Client(exporting(write))
        while not client.body:
            await asyncio.sleep(0)
        client.left.set()
        assert await asyncio.to_thread(ended.wait, 30)

    run(trial)


def test_a_busy_club_takes_neither_the_readers_threads_nor_another_clubs(monkeypatch):
    unlocked = threading.Event()

    def view(environ):
        if environ["REQUEST_METHOD"] == "POST" and "/busy" in environ["PATH_INFO"]:
            unlocked.wait(30)
        return HttpResponse("done")

    async def trial():
        server = serving(view)
        queued = [Client(server, "POST", f"/api/v1/clubs/busy/plays/{n}/") for n in range(50)]
        await Client(server, "POST", "/api/v1/clubs/other/plays/").done
        queued += [Client(server, "POST", f"/c/busy-{n}/plays/") for n in range(20)]
        await Client(server, "GET", "/c/busy/").done
        assert not any(client.body for client in queued)

        monkeypatch.setattr(gateway, "WRITE_WAIT_SECONDS", 0.01)
        await (late := Client(server, "POST", "/api/v1/clubs/busy/plays/")).done
        unlocked.set()
        await asyncio.gather(*(client.done for client in queued))
        assert (late.body, {client.body for client in queued}) == (b"BUSY", {b"done"})

    run(trial)


@pytest.mark.parametrize("slow", ["/api/v1/analysis/", "/c/busy"])
def test_analyses_and_writes_hold_up_neither_each_other_nor_readers(slow):
    released = threading.Event()

    def view(environ):
        if environ["PATH_INFO"].startswith(slow):
            released.wait(30)
        return HttpResponse("done")

    async def trial():
        server = serving(view)
        if "analysis" in slow:
            queued = [Client(server, "POST", slow) for _ in range(20)]
            await Client(server, "POST", "/api/v1/clubs/").done
        else:
            queued = [Client(server, "POST", f"{slow}-{n}/plays/") for n in range(20)]
            await Client(server, "POST", "/api/v1/analysis/").done
        await Client(server, "GET", "/").done
        assert not any(client.body for client in queued)
        released.set()
        await asyncio.gather(*(client.done for client in queued))

    run(trial)


def failing_export():
    def write():
        yield from EXPORT
        raise OSError("The database has gone.")

    django.setup()
    return exporting(write)


def test_granian_does_not_pass_a_broken_export_off_as_whole(tmp_path):
    port, log = free_port(), tmp_path / "log"
    options = ["--interface=asginl", "--factory", f"--port={port}", f"{__name__}:failing_export"]
    with log.open("w") as output:
        process = subprocess.Popen(
            [sys.executable, "-m", "granian", *options],
            cwd=Path(__file__).parents[2],
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    server = Server(process, port, log)
    try:
        with pytest.raises(IncompleteRead):
            server.wait_until_ready()
    finally:
        server.kill()


def test_headers_are_joined_and_cannot_pass_for_a_proxys():
    request = scope(cookie="a=1", x_forwarded_for="10.0.0.1")
    request["headers"] += [(b"cookie", b"b=2"), (b"x_forwarded_for", b"10.0.0.2")]
    environ = environ_of(request)
    assert (environ["HTTP_COOKIE"], environ["HTTP_X_FORWARDED_FOR"]) == ("a=1; b=2", "10.0.0.1")


def test_uploads_share_a_limited_room_on_disk(monkeypatch):
    def upload(size):
        body = bodies.Body({"CONTENT_LENGTH": str(size)})
        body.add(b"x" * size)
        body.hand_over()
        return body

    monkeypatch.setattr(bodies, "MOST_ON_DISK", 3 * IN_MEMORY)
    first, second, small = upload(2 * IN_MEMORY), upload(2 * IN_MEMORY), upload(100)
    first.close()
    later = upload(2 * IN_MEMORY)
    refused = [body.environ.get(refusals.ENVIRON_KEY) for body in (first, second, small, later)]
    for body in (second, small, later):
        body.close()
    assert refused == [None, Refusal.NO_ROOM, None, None]


class Broken(BytesIO):
    def read(self, size):
        if data := super().read(size):
            return data
        raise OSError("The connection broke.")


@pytest.mark.parametrize(
    ("stream", "has_end", "outcome"),
    [(BytesIO, True, b"a=1"), (Broken, True, Refusal.CUT_OFF), (BytesIO, False, Refusal.NO_LENGTH)],
)
def test_chunks_under_any_wsgi_server(stream, has_end, outcome):
    def application(environ, start_response):
        length = int(environ["CONTENT_LENGTH"])
        return environ.get(refusals.ENVIRON_KEY) or environ["wsgi.input"].read(length)

    environ = {"HTTP_TRANSFER_ENCODING": "chunked", "wsgi.input": stream(b"a=1")}
    environ["wsgi.input_terminated"] = has_end
    assert bodies.with_whole_bodies(application)(environ, None) == outcome


@pytest.mark.parametrize("refusal", Refusal)
def test_the_outbox_is_told_to_send_a_refused_request_again(client, refusal):
    reply = client.post("/", headers={"Topout-Account": "1"}, **{refusals.ENVIRON_KEY: refusal})
    assert reply.status_code in (408, 411, 503)
    assert ("Retry-After" in reply) == (reply.status_code == 503)
