"""Awkward clients against real servers."""

import json
import os
import shutil
import signal
import socket
import sqlite3
import sys
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import pytest

from tests.installation import Server
from tests.operations.test_faults import CSRF, logged_in
from tests.operations.trials import post_play, wait_for
from tests.postgres import free_port
from tests.releases.sample import API, TOKEN
from tests.wire import chunks, opened, reply_on
from tracker.site.server.threads import THREADS_PER_WORKER

JSON = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
CHUNKED = {"Transfer-Encoding": "chunked"}
PLAY = json.dumps({"players": [{"name": "Ada", "winner": True}, {"name": "Ben"}]}).encode()


@pytest.fixture(scope="module")
def topout(install, sqlite_sample):
    copy = install()
    shutil.copytree(sqlite_sample.data, copy.data)
    return copy


@pytest.fixture(scope="module")
def server(topout):
    with topout.serve() as running:
        yield running


@pytest.fixture(scope="module")
def wsgi_server(topout):
    """Of the WSGI servers, this one tells an application least about a body."""
    port, log = free_port(), topout.folder / "wsgi.log"
    granian = type(topout)(topout.folder, command=[sys.executable, "-m", "granian"])
    del granian.environment["DJANGO_SETTINGS_MODULE"]
    granian.environment["PYTHONPATH"] = str(Path(__file__).parents[2])
    with log.open("w") as output:
        arguments = "--interface", "wsgi", "--port", port, "tracker.wsgi:application"
        process = granian.start(*arguments, stdout=output, stderr=output, start_new_session=True)
    running = Server(process, port, log)
    try:
        running.wait_until_ready()
        yield running
    finally:
        running.kill()


@pytest.fixture(params=["server", "wsgi_server"])
def either_server(request):
    return request.getfixturevalue(request.param)


def send(server, method, path, headers, body=b""):
    return reply_on(opened(server.port, method, path, headers, body))


def test_chunked_bodies_are_read(either_server):
    server, headers = either_server, JSON | CHUNKED
    url = send(server, "POST", f"{API}/plays/", headers, chunks(PLAY)).headers["Location"]
    assert send(server, "PATCH", url, headers, chunks(b'{"notes": "Hi"}')).json()["notes"] == "Hi"
    assert send(server, "DELETE", url, headers, chunks(b'{"version": 1}')).status == 409
    assert send(server, "DELETE", url, headers, chunks(b'{"version": 2}')).status == 204


def test_a_chunked_body_has_its_routes_limit(server):
    too_much = b"%x\r\n%s" % (2**21, b" " * (2**20 + 2**16 + 1))
    assert send(server, "POST", f"{API}/plays/", JSON | CHUNKED, too_much).status == 413
    sheet = b"Date,Winner,Players\n2025-06-01,Gus,Gus & Hal\n" + (b" " * 1023 + b"\n") * 1200
    form = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n'
    headers = JSON | CHUNKED | {"Content-Type": "multipart/form-data; boundary=b"}
    body = chunks(form + sheet + b"\r\n--b--\r\n", 50_000)
    assert send(server, "POST", f"{API}/imports/", headers, body).status == 201


@pytest.mark.parametrize("is_chunked", [False, True])
def test_a_body_that_is_cut_off_is_never_acted_on(topout, either_server, is_chunked):
    server = either_server
    url = post_play(server, f"cut {server.port} {is_chunked}").headers["Location"]
    name = f"Whole{server.port}{is_chunked}"
    [(before,)] = topout.query("SELECT max(id) FROM clubs_club")
    form = f"csrfmiddlewaretoken={CSRF}&timezone=UTC&name={name}".encode()
    page = logged_in(server) | {"Content-Type": "application/x-www-form-urlencoded"}
    for method, path, headers, body, arrives in [
        ("POST", "/clubs/new/", page, form, len(form) - 4),
        ("DELETE", url, JSON, b'{"version": 7}', 0),
    ]:
        length = CHUNKED if is_chunked else {"Content-Length": len(body)}
        part = (b"%x\r\n" % len(body) if is_chunked else b"") + body[:arrives]
        client = opened(server.port, method, path, headers | length, part)
        client.shutdown(socket.SHUT_WR)
        with suppress(ConnectionError):
            assert reply_on(client).status in (400, 411)
    assert server.request("POST", "/clubs/new/", form, headers=page).status == 302
    assert topout.query(f"SELECT name FROM clubs_club WHERE id > {before}") == [(name,)]
    assert server.get(url, TOKEN).status == 200


def test_headers_outside_ascii_are_kept(server):
    cookie = f"neighbour=Zoë; {logged_in(server)['Cookie']}"
    assert send(server, "GET", "/c/crag/", {"Cookie": cookie}).status == 200
    headers = JSON | {"Idempotency-Key": "Zoë", "Content-Length": len(PLAY)}
    first, again = (send(server, "POST", f"{API}/plays/", headers, PLAY) for _ in range(2))
    assert first.json()["id"] == again.json()["id"]


@pytest.mark.parametrize("path", [f"{API}/plays/", "/login/"])
def test_no_header_outside_ascii_is_a_server_error(server, path):
    names = ["Host", "Authorization", "Accept", "Content-Type", "Origin", "Referer", "If-Match"]
    names += ["If-None-Match", "X-CSRFToken", "X-Forwarded-For", "Topout-Account", "Cookie"]
    usual = JSON | {"Content-Length": 2, "Cookie": f"csrftoken={CSRF}", "X-CSRFToken": CSRF}
    statuses = {
        (method, name): send(server, method, path, usual | {name: "Zoë 🎲"}, b"{}").status
        for method in ("GET", "POST")
        for name in names
    }
    assert {case: status for case, status in statuses.items() if status >= 500} == {}


def test_reads_go_on_beside_stalled_uploads_and_queued_writers(topout, server):
    """The lock is held until the reads are answered, so they cannot have waited for it."""
    plays, length = f"{API}/plays/", {"Content-Length": len(PLAY)}
    with ExitStack() as stack:
        lock = stack.enter_context(closing(sqlite3.connect(topout.data / "topout.sqlite3")))
        lock.execute("BEGIN IMMEDIATE")
        stalled = [opened(server.port, "POST", plays, JSON | length, PLAY[:9]) for _ in range(200)]
        writers = [opened(server.port, "POST", plays, JSON | length, PLAY) for _ in range(20)]
        for client in stalled + writers:
            stack.enter_context(client)
        for path in ["/healthz", plays, f"{API}/export/"]:
            assert server.get(path, TOKEN).status == 200
        lock.rollback()
        assert {reply_on(writer).status for writer in writers} == {201}
        stalled[0].sendall(PLAY[9:])
        assert reply_on(stalled[0]).status == 201


@pytest.mark.thorough
def test_a_worker_keeps_to_its_connections(on_postgresql):
    census = "SELECT count(*) - 1 FROM pg_stat_activity WHERE datname = current_database()"
    with on_postgresql.serve("--no-worker") as server:
        paths = [f"{API}/plays/", f"{API}/export/"] * 20
        clients = [opened(server.port, "GET", path, JSON) for path in paths]
        assert {reply_on(client).status for client in clients} == {200}
        assert 1 < on_postgresql.query(census)[0][0] <= THREADS_PER_WORKER


def processes_of(server):
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, _parent, _group, session = stat.read_text().rpartition(")")[2].split()[:4]
            if int(session) == server.process.pid and state != "Z":
                found.append(stat.parent.name)
    return found


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_closing_the_terminal_stops_every_process(topout):
    with topout.serve(preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)) as server:
        assert len(processes_of(server)) > 1
        server.signal(signal.SIGHUP)
        assert server.process.wait(60) == 0
        wait_for(lambda: not processes_of(server))


@pytest.mark.thorough
def test_under_nohup_the_server_stays(topout):
    with topout.serve(preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN)) as server:
        os.killpg(server.process.pid, signal.SIGHUP)
        assert {server.get("/healthz").status for _ in range(50)} == {200}
        assert server.process.poll() is None
