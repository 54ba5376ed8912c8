"""How long reads take beside stalled clients and waiting writers.

Usage: python -m benchmarks.wire [--checkout FOLDER] [--plays N] [--database sqlite|postgresql]

`--checkout` first measures the Topout in another folder, such as an earlier release, on the same
data. Every load gets a new server, whose usual times are taken just before it.
"""

import argparse
import json
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPException
from pathlib import Path
from socket import MSG_PEEK
from statistics import median
from tempfile import TemporaryDirectory
from threading import Event, Thread
from time import perf_counter, sleep

from tests.installation import MANAGE, Installation, Server
from tests.postgres import Postgres
from tests.wire import opened, reply_on

API = "/api/v1/clubs/crag"
READS = ["/healthz", f"{API}/plays/?page_size=20", "/c/crag/"]
PLAY = json.dumps({"players": [{"name": "Ada", "winner": True}, {"name": "Ben"}]}).encode()
STALLED, WRITERS, ROUNDS, PATIENCE = 200, 50, 30, 5


class Site:
    def __init__(self, topout: Installation, server: Server, token: str) -> None:
        self.topout, self.server = topout, server
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def send(self, method: str, path: str, body: bytes = b"", length: int = 0):
        headers = self.headers | {"Content-Length": length or len(body)}
        return opened(self.server.port, method, path, headers, body)

    def read_times(self, rounds: int = ROUNDS) -> list[float] | None:
        """The median of each read in milliseconds, or None if one gets no answer."""
        times: list[list[float]] = [[] for _ in READS]
        for _ in range(rounds):
            for path, taken in zip(READS, times, strict=True):
                start = perf_counter()
                client = self.send("GET", path)
                client.settimeout(PATIENCE)
                try:
                    status = reply_on(client).status
                except TimeoutError:
                    return None
                taken.append(1000 * (perf_counter() - start))
                assert status == 200, (path, status)
        return [median(taken) for taken in times]

    def megabytes(self) -> float:
        """Of all the server's processes, with shared pages counted once. Linux only."""
        total = 0
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError, IndexError):
                session = (process / "stat").read_text().rpartition(")")[2].split()[3]
                if int(session) == self.server.process.pid:
                    total += int((process / "smaps_rollup").read_text().split("Pss:")[1].split()[0])
        return total / 1024


@contextmanager
def stalled_uploads(site: Site) -> Iterator[None]:
    with ExitStack() as clients:
        for _ in range(STALLED):
            clients.enter_context(site.send("POST", f"{API}/plays/", PLAY[:9], len(PLAY)))
        yield


@contextmanager
def stalled_exports(site: Site) -> Iterator[None]:
    with ExitStack() as clients:
        sent = [clients.enter_context(site.send("GET", f"{API}/export/")) for _ in range(STALLED)]
        with suppress(TimeoutError):
            for client in sent:  # it has stalled only once its reply has begun
                client.settimeout(3 * PATIENCE)
                client.recv(1, MSG_PEEK)
        yield


@contextmanager
def writers_behind_a_lock(site: Site) -> Iterator[None]:
    with ExitStack() as held:
        if url := site.topout.environment["DATABASE_URL"]:
            import psycopg

            lock = held.enter_context(closing(psycopg.connect(url)))
            lock.execute("SELECT 1 FROM clubs_club WHERE slug = 'other' FOR NO KEY UPDATE")
        else:
            file = site.topout.data / "topout.sqlite3"
            held.enter_context(closing(sqlite3.connect(file))).execute("BEGIN IMMEDIATE")
        for _ in range(WRITERS):
            held.enter_context(site.send("POST", "/api/v1/clubs/other/plays/", PLAY))
        yield
        site.server.kill()  # before the lock is released


@contextmanager
def writers_without_pause(site: Site) -> Iterator[None]:
    def write() -> None:
        with suppress(OSError, HTTPException):
            while not done.is_set():
                reply_on(site.send("POST", "/api/v1/clubs/other/plays/", PLAY))

    done = Event()
    for _ in range(WRITERS):
        Thread(target=write, daemon=True).start()
    yield
    done.set()


LOADS = {
    f"{STALLED} stalled uploads": stalled_uploads,
    f"{STALLED} unread exports": stalled_exports,
    f"{WRITERS} writers behind a lock": writers_behind_a_lock,
    f"{WRITERS} writers without pause": writers_without_pause,
}


def measure(topout: Installation, token: str) -> Iterator[str]:
    # The background worker's first backup would make the usual times look long.
    quiet = ["--no-worker"] if "--no-worker" in topout.run("serve", "--help") else []
    for name, load in LOADS.items():
        with topout.serve("--workers", 2, *quiet) as server:
            site = Site(topout, server, token)
            site.read_times(rounds=15)  # so that both workers have started and filled their caches
            usual, idle = site.read_times(), site.megabytes()
            with load(site):
                sleep(0.5)
                loaded, memory = site.read_times(), site.megabytes()
        if usual and loaded:
            pairs = list(zip(usual, loaded, strict=True))
            figures = "  ".join(f"{before:5.1f} → {after:6.1f}" for before, after in pairs)
            worst = max(after / before for before, after in pairs)
            verdict = f"{figures}  {worst:5.1f}× {'met' if worst <= 2 else 'MISSED'}"
        else:
            verdict = f"no answer in {PATIENCE} s: MISSED"
        yield f"  {name:26} {idle:4.0f} → {memory:4.0f} MB  {verdict}"


def compare(checkouts: list[Path], url: str, plays: int) -> None:
    with TemporaryDirectory() as scratch:

        def installed(checkout: Path, *command: str) -> Installation:
            settings = {"PYTHONPATH": str(checkout), "DJANGO_SETTINGS_MODULE": "tracker.settings"}
            program = [sys.executable, *(command or [str(checkout / "manage.py")])]
            return Installation(scratch, url, program, TOPOUT_API_RATE="off", **settings)

        token = installed(checkouts[0]).club_with_token("crag", "--public")
        installed(checkouts[0]).run("create_club", "other", "--owner", "olive")
        installed(checkouts[0], "-m", "benchmarks.scale.building").run(plays, 200)
        for checkout in checkouts:
            print(f"{'PostgreSQL' if url else 'SQLite'}, {plays:,} plays, {checkout}")
            for line in measure(installed(checkout), token):
                print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--checkout", type=Path)
    parser.add_argument("--plays", type=int, default=50_000)
    parser.add_argument("--database", choices=["sqlite", "postgresql"])
    options = parser.parse_args()
    checkouts = [one.resolve() for one in (options.checkout, Path(MANAGE[1]).parent) if one]
    print(f"Memory, then median milliseconds, usual → under load, of {', '.join(READS)}")
    if options.database != "postgresql":
        compare(checkouts, "", options.plays)
    if options.database != "sqlite":
        with Postgres(durable=True) as postgres:
            compare(checkouts, postgres.new_database(), options.plays)


if __name__ == "__main__":
    main()
