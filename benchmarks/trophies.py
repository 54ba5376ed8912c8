"""What trophies and records cost in a small simulated club and a large one, on SQLite.

Usage: python -m benchmarks.trophies [1k] [100k] [1M] [crowd]

The baseline is the same work with the trophies switched off. Besides processor time it counts
SQLite's steps, which no other load on the machine can change.
"""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from unittest import mock

from benchmarks.scale.clubs import fill, installed

Setting = Callable[[], AbstractContextManager[object]]
STEPS_A_TICK = 10
_TROPHY_WORK = [
    "rating.cabinet.Cabinet.judge",
    "rating.awarding.Awarding.meet",
    "statistics.awards.earned_in",
]


def main() -> None:
    print("Lower quartile of processor time; SQLite's steps")
    for club in sys.argv[1:] or ["1k", "100k"]:
        with TemporaryDirectory() as folder, installed(Path(folder), "SQLite") as installation:
            fill(installation, club)
            script = "from benchmarks.trophies import measure; measure()"
            output = installation.start("shell", "-v0", "-c", script, stdout=sys.stdout)
            print(club, flush=True)
            output.wait()


def measure() -> None:
    """Runs inside the club's installation."""
    from django.contrib.auth.models import User
    from django.core.cache import cache
    from django.test import Client

    from tracker.clubs.models import Club
    from tracker.rankings.rating.replay import BEGINNING
    from tracker.rankings.rating.revising import Revision
    from tracker.web.outbox import account_tag

    club, user, keys = Club.objects.get(), User.objects.get(), count()
    client = Client(SERVER_NAME="localhost")
    client.force_login(user)

    def save() -> None:
        key = next(keys)
        form = {"variant": "standard", "rematch": ""}
        for seat, columns in enumerate([[2, 7, 12], [5, 6], [8]]):
            form |= {f"seat{seat}-name": f"Player {(3 * key + seat) % 200}"}
            form |= {f"seat{seat}-columns": columns}
        headers = {"Topout-Account": account_tag(user), "Idempotency-Key": f"{key:020}"}
        assert "news" in client.post("/c/crag/plays/new/", form, headers=headers).json()

    def read(path: str) -> None:
        cache.clear()
        assert client.get(path).status_code == 200

    both = {"": nullcontext, ", baseline": _without_trophies}
    _report("Save and announce", save, both, tries=40)
    _report("Records page, first read", lambda: read("/c/crag/records/"), {"": nullcontext}, 4)
    _report("Work out every rating again", lambda: Revision(club, BEGINNING, []), both, tries=2)


def _without_trophies() -> ExitStack:
    def nothing(*arguments: object) -> list[object]:
        return []

    stack = ExitStack()
    for name in _TROPHY_WORK:
        stack.enter_context(mock.patch(f"tracker.rankings.{name}", nothing))
    return stack


def _report(
    title: str, work: Callable[[], object], settings: dict[str, Setting], tries: int
) -> None:
    times: dict[str, list[float]] = {name: [] for name in settings}
    for _ in range(tries):
        for name, setting in settings.items():
            with setting():
                began = process_time()
                work()
                times[name].append(process_time() - began)
    for name, setting in settings.items():
        with setting():
            steps = _steps(work)
        milliseconds = 1000 * sorted(times[name])[tries // 4]
        print(f"  {title + name:40} {milliseconds:9.1f} ms {steps:12,}", flush=True)


def _steps(work: Callable[[], object]) -> int:
    from django.db import connection

    ticks = []
    connection.ensure_connection()
    connection.connection.set_progress_handler(lambda: ticks.append(None), STEPS_A_TICK)
    work()
    connection.connection.set_progress_handler(None, 0)
    return STEPS_A_TICK * len(ticks)


if __name__ == "__main__":
    main()
