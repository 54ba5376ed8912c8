"""Every measurement of one running server."""

import gzip
import json
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from itertools import count
from pathlib import Path
from time import perf_counter, sleep
from typing import Any
from urllib.parse import urljoin

from benchmarks.histories import DAYS
from benchmarks.scale.client import API, Client, typical

Figures = Iterator[tuple[str, float]]

_TODAY = date.today()  # noqa: DTZ011
_YEAR = f"played_from={_TODAY - timedelta(365)}"
_LOADED = re.compile(r'<(?:link|script|img|use)\b[^>]*?(?:src|href)="([^"#]+)')
_IMPORTED = re.compile(r'(?:import|from)[ (]"([^"]+\.(?:js|css))"')
_MIDDLE = f"cursor={_TODAY - timedelta(DAYS // 2)}_1"

EVERYDAY = {
    "Leaderboard, page": "/c/crag/",
    "Leaderboard, API": f"{API}leaderboard/",
    "Newest plays, page": "/c/crag/plays/",
    "Plays from the middle, page": f"/c/crag/plays/?{_MIDDLE}",
    "Plays from the middle, API": f"{API}plays/?{_MIDDLE}",
    "One player's plays, API": f"{API}plays/?player={{one}}&page_size=10",
    "A player's page": "/c/crag/players/{one}/",
}
STATISTICS = {
    "Leaderboard of a year": f"leaderboard/?{_YEAR}",
    "Leaderboard of a variant": "leaderboard/?variant=standard",
    "Columns": "columns/",
    "Columns of a year": f"columns/?{_YEAR}",
    "Two players": "head-to-head/?player={one}&opponent={other}",
    "One against all, in a variant": "head-to-head/?player={one}&variant=standard",
}
LOGGING = "Logging today's play"
PLAYS_AFTER = (100, 900, 9000)


def measure(server: Any, token: str, data_folder: Path, plays: int) -> Figures:
    client = Client(server.port, token)
    body = client.read(f"{API}leaderboard/")
    (data_folder / "floor.json").write_bytes(body)
    one, other = (row["player"] for row in json.loads(body)["results"][:2])
    for name, path in EVERYDAY.items():
        yield name, client.firsts(path.format(one=one))[0]
    paths = {name: path.format(one=one, other=other) for name, path in STATISTICS.items()}
    repeated = {"repeat": f"{API}leaderboard/", "floor": "/floor/"}
    repeated |= {f"{name}: repeat": API + path for name, path in paths.items()}
    yield from zip(repeated, client.repeats(*repeated.values()), strict=True)
    yield "baseline", client.repeats("/baseline/crag/leaderboard/")[0]
    for name, path in paths.items():
        times = client.firsts(API + path, f"/baseline/crag/{path}")
        yield from zip([name, f"{name}: baseline"], times, strict=True)
    yield from _corrections(client, Client(server.port, token), plays)
    yield from _logging(client)
    yield from _first_visit(client)
    for format in ("csv", "json", "bgstats"):
        start = perf_counter()
        reply = client.open("GET", f"{API}export/?format={format}", **client.signed)
        while reply.read(2**20):
            pass
        yield f"export {format}", perf_counter() - start
    yield "memory", _peak_memory(server.process.pid)


def _logging(client: Client) -> Figures:
    logged = []

    def log() -> None:
        names = [f"Player {(3 * len(logged) + seat) % 200}" for seat in range(3)]
        columns = [[6, 7, 8], [2, 5], []]
        seats = [{"name": name, "columns": own} for name, own in zip(names, columns, strict=True)]
        logged.append(client.write("POST", "plays/", {"players": seats})["id"])

    yield LOGGING, typical(log)[0]
    for play in reversed(logged):  # so that a kept club is the same next time
        client.write("DELETE", f"plays/{play}/")


def _corrections(client: Client, reader: Client, plays: int) -> Figures:
    notes, newest, address = count(), [], f"{API}plays/?page_size=500"
    while address and len(newest) <= min(PLAYS_AFTER[-1], plays):
        page = json.loads(client.read(address))
        newest, address = newest + [play["id"] for play in page["results"]], page["next"]
    waits = [0.0]
    for after in (after for after in PLAYS_AFTER if after < plays):

        def correct(play: int = newest[after]) -> None:
            body = {"variant": ["jumping", "standard"][next(notes) % 2]}
            client.write("PATCH", f"plays/{play}/", body)

        yield f"correction {after}", typical(correct)[0]
    with ThreadPoolExecutor(1) as pool:
        correcting = pool.submit(correct)
        while not correcting.done():
            start = perf_counter()
            reader.read(f"{API}players/?page_size=1")
            waits.append(perf_counter() - start)
            sleep(0.01)
        correcting.result()
    yield "slowest read", 1000 * max(waits)


def _first_visit(client: Client) -> Figures:
    """A stranger's: the page, the files that it names, and those that they import."""
    sizes, elsewhere, waiting = {}, set(), {"/c/crag/"}
    while waiting:
        path = waiting.pop()
        reply = client.open("GET", path, **{"Accept-Encoding": "gzip"})
        body = reply.read()
        sizes[path] = len(body)
        if reply.headers["Content-Encoding"] == "gzip":
            body = gzip.decompress(body)
        pattern = _IMPORTED if path.startswith("/static/") else _LOADED
        named = {urljoin(path, name) for name in pattern.findall(body.decode(errors="ignore"))}
        elsewhere |= {url for url in named if "//" in url}
        waiting |= {url for url in named if url.startswith("/static/") and url not in sizes}
    yield "first visit", sum(sizes.values()) / 1000
    yield "other hosts", len(elsewhere)


def _peak_memory(parent: int) -> float:
    """The highest resident memory of any of the server's workers, in MB. Linux only."""
    peaks = []
    for children in Path(f"/proc/{parent}/task").glob("*/children"):
        for worker in children.read_text().split():
            status = Path(f"/proc/{worker}/status").read_text()
            peaks += [int(size) / 1024 for size in re.findall(r"VmHWM:\s*(\d+)", status)]
    return max(peaks)
