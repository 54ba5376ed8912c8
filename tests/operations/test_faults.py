"""Real servers that are killed, run out of disk or lose their database."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException
from itertools import count
from pathlib import Path
from urllib.parse import urlencode

import pytest
from django.test.client import BOUNDARY, MULTIPART_CONTENT

from tests.factories import PASSWORD
from tests.operations.trials import post_play, wait_for, whole_plays
from tests.releases.sample import API, TOKEN

resource = pytest.importorskip("resource")

CSRF = "a" * 32
MEGABYTE = 2**20


def upload(server, path, content, token=None, headers=None):
    opening = f'--{BOUNDARY}\r\nContent-Disposition: form-data; name="file"; filename="a.csv"'
    body = f"{opening}\r\n\r\n".encode() + content + f"\r\n--{BOUNDARY}--\r\n".encode()
    headers = {"Content-Type": MULTIPART_CONTENT, **(headers or {})}
    return server.request("POST", path, body, token, headers)


def browser(session=""):
    return {"Cookie": f"csrftoken={CSRF}; {session}", "X-CSRFToken": CSRF}


def log_in(server):
    form = urlencode({"username": "olive", "password": PASSWORD}).encode()
    headers = browser() | {"Content-Type": "application/x-www-form-urlencoded"}
    return server.request("POST", "/login/", form, headers=headers)


def logged_in(server):
    return browser(re.search(r"sessionid=\w+", str(log_in(server).headers))[0])


def assert_unavailable(reply, cause, content_type="text/html"):
    assert (reply.status, reply.headers["Retry-After"]) == (503, "5"), reply.body
    assert reply.headers["Content-Type"].startswith(content_type)
    assert cause in reply.body.decode()


def bytes_written(topout):
    """Grows as a transaction writes, before it commits."""
    if topout.environment["DATABASE_URL"]:
        return topout.query("SELECT pg_total_relation_size('plays_seat')")[0][0]
    return (topout.data / "topout.sqlite3-wal").stat().st_size


def limit_file_size(server, size):
    for pid in (int(path.name) for path in Path("/proc").glob("[0-9]*")):
        with suppress(ProcessLookupError):
            if os.getpgid(pid) == server.process.pid:
                resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def test_killed_in_mid_write_and_in_mid_import(on_either):
    acknowledged, unanswered = [], []

    def write(writer):
        for number in count():
            label = f"{writer}-{number}"
            try:
                assert post_play(server, label).status == 201
            except (OSError, HTTPException):
                unanswered.append(label)
                return
            acknowledged.append(label)

    with ThreadPoolExecutor(8) as pool, on_either.serve() as server:
        done = pool.map(write, range(8))
        wait_for(lambda: len(acknowledged) >= 20)
    list(done)
    stored = whole_plays(on_either)
    assert {*acknowledged} <= {*stored} <= {*acknowledged, *unanswered}
    print(f"{len(acknowledged)} acknowledged, {len(unanswered)} unanswered, {len(stored)} stored")

    tables = ["plays_play", "plays_seat", "plays_change", "clubs_player", "exchange_import"]
    census = "SELECT " + ", ".join(f"(SELECT count(*) FROM {table})" for table in tables)
    sheet = b"Date,Winner,Players\n" + b"2025-06-01,Gus,Gus & Hal & Ivy\n" * 20_000
    with ThreadPoolExecutor(1) as pool, on_either.serve() as server:
        assert all(post_play(server, label).status in (200, 201) for label in unanswered)
        before, size = on_either.query(census), bytes_written(on_either)
        importing = pool.submit(upload, server, f"{API}/imports/", sheet, TOKEN)
        wait_for(lambda: importing.done() or bytes_written(on_either) > size + MEGABYTE // 4)
    assert isinstance(importing.exception(), OSError | HTTPException)
    assert on_either.query(census) == before
    assert whole_plays(on_either) == sorted(acknowledged + unanswered)
    on_either.run("rebuild_rankings", "--check")


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_full_disk(on_sqlite):
    large = b"Date,Winner,Players\n" + b"x" * 3 * MEGABYTE  # Django puts this in a temporary file
    with on_sqlite.serve() as server:
        headers = logged_in(server)
        limit_file_size(server, MEGABYTE)
        replies = {str(number): post_play(server, str(number)) for number in range(20)}
        acknowledged = [label for label, reply in replies.items() if reply.status == 201]
        assert 0 < len(acknowledged) < len(replies)
        for label in replies.keys() - acknowledged:
            assert_unavailable(replies[label], "full", "application/problem+json")
        assert whole_plays(on_sqlite) == sorted(acknowledged)
        for path in ["/healthz", "/c/crag/", f"{API}/plays/"]:
            assert server.request("GET", path, headers=headers).status == 200

        limit_file_size(server, 0)
        assert_unavailable(log_in(server), "full")
        assert_unavailable(upload(server, "/c/crag/import/", large, headers=headers), "is full")
        refused = upload(server, f"{API}/imports/", large, TOKEN)
        assert_unavailable(refused, "is full", "application/problem+json")

        limit_file_size(server, resource.RLIM_INFINITY)
        assert all(post_play(server, label).status in (200, 201) for label in replies)
        assert upload(server, "/c/crag/import/", large, headers=headers).status == 302
    assert whole_plays(on_sqlite) == sorted(replies)
    on_sqlite.run("rebuild_rankings", "--check")
    print(f"{len(acknowledged)} of {len(replies)} plays fitted")


def test_a_backup_that_does_not_fit_leaves_the_last_one(on_sqlite):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**16, 2**16))

    on_sqlite.run("backup", file := on_sqlite.folder / "nightly")
    last = file.read_bytes()
    on_sqlite.query("UPDATE exchange_upload SET content = randomblob(100000)")
    result = on_sqlite.attempt("backup", file, preexec_fn=limit)
    assert (result.returncode, result.stderr) == (1, f"{file}: File too large.\n")
    assert file.read_bytes() == last
    assert sorted(path.name for path in on_sqlite.folder.iterdir()) == ["data", "nightly"]


@pytest.mark.thorough
def test_postgresql_stops_and_starts(on_postgresql, postgres_server):
    pages = {"/healthz": 200, "/": 200, "/c/crag/": 200, "/admin/": 302, "/no/such/page/": 404}
    with on_postgresql.serve() as server, ThreadPoolExecutor(8) as pool:

        def post_plays(name):  # together, so that several threads hold a connection
            return list(pool.map(post_play, [server] * 8, [f"{name}-{n}" for n in range(8)]))

        headers = logged_in(server)
        assert {reply.status for reply in post_plays("before")} == {201}
        postgres_server.stop()
        try:
            for reply in [*post_plays("during"), server.get(f"{API}/leaderboard/", TOKEN)]:
                assert_unavailable(reply, "out of reach", "application/problem+json")
            for path in pages:
                assert_unavailable(server.request("GET", path, headers=headers), "out of reach")
            assert_unavailable(log_in(server), "out of reach")
            assert server.get("/static/topout/topout.css").status == 200
        finally:
            postgres_server.start()
        assert {reply.status for reply in post_plays("after")} == {201}
        assert {
            path: server.request("GET", path, headers=headers).status for path in pages
        } == pages
    assert {label.split("-")[0] for label in whole_plays(on_postgresql)} == {"before", "after"}
