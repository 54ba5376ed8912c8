"""What a ranking site and a chat's preview cost the server, in simulated clubs.

Usage: python -m benchmarks.sites [--plays N] [--players N]

The baseline for a whole site is the same figures read a player and a night at a time. For single
reads it is the leaderboard. First reads follow a write, so that no cache can answer them.
This needs Linux.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.scale.client import API, Client
from benchmarks.scale.clubs import installed
from examples.ranking_site.reading import Api, Json, read_results
from tests.installation import Server
from tests.processes import started_by, status

LARGEST_BASELINE = 2000
TRIES = 10
ROUTES = ["leaderboard/", "", "ratings/", "nights/", "players/1/stats/"]


@dataclass(frozen=True)
class CountingApi(Api):
    asked: list[str] = field(default_factory=list)

    def _fetch(self, url: str) -> Json:
        self.asked.append(url)
        return super()._fetch(url)


def read_one_at_a_time(api: Api) -> None:
    api.get("")
    api.get("seasons/")
    for row in api.every("leaderboard/"):
        list(api.every(f"players/{row['player']}/ratings/"))
    for day in sorted({play["played_on"] for play in api.every("plays/")})[-6:]:
        api.get(f"nights/{day}/")


def cpu_of(server: Server, work: Callable[[], object], prepare: Callable[[], object]) -> float:
    """The server's mean milliseconds of CPU, which other work on the machine hardly changes."""

    def ticks() -> int:
        return sum(int(part) for pid in pids for part in status(pid)[11:13])

    pids, total = started_by(server.process), 0
    work()
    for _try in range(TRIES):
        prepare()
        before = ticks()
        work()
        total += ticks() - before
    return 1000 * total / os.sysconf("SC_CLK_TCK") / TRIES


def measure(server: Server, client: Client, with_baseline: bool) -> None:
    write = partial(client.write, "PATCH", "", {"name": "Crag"})
    for read in [read_results, read_one_at_a_time][: 1 + with_baseline]:
        read(api := CountingApi(server.url + API))
        requests = len(api.asked)
        cost = cpu_of(server, partial(read, api), write)
        print(f"{read.__name__:40}{cost:5.0f} ms in {requests} requests")
    for path in [*(API + route for route in ROUTES), "/c/crag/picture.png"]:
        first = cpu_of(server, partial(client.read, path), write)
        again = cpu_of(server, partial(client.read, path), lambda: None)
        print(f"{path:40}{first:5.0f} ms, and again {again:3.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plays", type=int, default=500)
    parser.add_argument("--players", type=int, default=25)
    options = parser.parse_args()
    with TemporaryDirectory() as folder, installed(Path(folder), "SQLite") as topout:
        token = topout.club_with_token("crag", "--public")
        sizes = str(options.plays), str(options.players)
        command = [sys.executable, "-m", "benchmarks.scale.building", *sizes]
        subprocess.run(command, env=topout.environment, check=True)
        with topout.serve() as server:
            measure(server, Client(server.port, token), options.plays <= LARGEST_BASELINE)


if __name__ == "__main__":
    main()
