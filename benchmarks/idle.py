"""What an installation costs at rest, and how soon its worker takes a job. Linux only.

Usage: python -m benchmarks.idle [--plays N]
"""

import os
import re
from argparse import ArgumentParser
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

from benchmarks.histories import write_sheet
from tests.installation import Installation
from tests.operations.working import backups, takes_a_job
from tests.postgres import Postgres
from tests.processes import PROC, started_by, status, wait_for, workers_of

PAGES = ["/", "/c/crag/", "/c/crag/plays/", "/api/v1/clubs/crag/leaderboard/"]
IDLE_SECONDS = 20
JOBS = 20


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--plays", type=int, default=1000)
    plays = parser.parse_args().plays
    print("| Database | Processes | PSS | RSS | Worker's RSS | Worker's CPU | Job taken in |")
    print("|---" * 7 + "|")
    with TemporaryDirectory() as scratch, Postgres() as postgres:
        write_sheet(sheet := Path(scratch, "plays.csv"), plays)
        for name, url in [("SQLite", ""), ("PostgreSQL", postgres.new_database())]:
            topout = Installation(Path(scratch, name), url)
            topout.club_with_token("crag", "--public")
            topout.run("import_plays", sheet, "--club", "crag")
            print("|", " | ".join([name, *_measure(topout, makes_backup=not url)]), "|", flush=True)


def _measure(topout: Installation, makes_backup: bool) -> list[str]:
    with topout.serve("--workers", 2) as server:
        for page in PAGES * 20:
            assert server.get(page).status == 200, page
        wait_for(lambda: not makes_backup or backups(topout))
        delays = _delays(topout)
        (worker,) = workers_of(server)
        before = _cpu_seconds(worker)
        sleep(IDLE_SECONDS)
        share = (_cpu_seconds(worker) - before) / IDLE_SECONDS
        everyone = list(started_by(server.process))
        return [
            str(len(everyone)),
            _memory("Pss", everyone),
            _memory("Rss", everyone),
            _memory("Rss", [worker]),
            f"{share:.1%}",
            f"{median(delays):.2f} s, at most {max(delays):.2f} s",
        ]


def _delays(topout: Installation) -> list[float]:
    takes_a_job(topout)  # it may still be starting
    random, delays = Random(0), []
    for _job in range(JOBS):
        sleep(random.random() / 2)
        start = perf_counter()
        takes_a_job(topout)
        delays.append(perf_counter() - start)
    return delays


def _cpu_seconds(pid: int) -> float:
    return sum(map(int, status(pid)[11:13])) / os.sysconf("SC_CLK_TCK")


def _memory(kind: str, pids: list[int]) -> str:
    totals = "".join((PROC / f"{pid}/smaps_rollup").read_text() for pid in pids)
    kibibytes = sum(map(int, re.findall(rf"^{kind}: +(\d+)", totals, re.MULTILINE)))
    return f"{kibibytes * 1024 / 1e6:.0f} MB"


if __name__ == "__main__":
    main()
