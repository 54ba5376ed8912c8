"""Importing a sheet, beside posting plays one by one. Usage: python -m benchmarks.importing"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.histories import history, write_sheet
from tests.installation import Installation

POSTED = 1000
SMALL, LARGE = 10_000, 100_000


def main() -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        posting = _seconds_to_post(Installation(folder / "posted", TOPOUT_API_RATE="off")) / POSTED
        small, _memory = _import(Installation(folder / "small"), SMALL)
        large, memory = _import(Installation(folder / "large"), LARGE)
    print(f"Posting one by one: {posting * 1000:.2f} ms a play, over {POSTED:,}")
    print(f"Importing {SMALL:,}: {small:.1f} s; {LARGE:,}: {large:.1f} s; start-up left out")
    speed_up = posting / (large / LARGE)
    for target, measured, met in [
        ("At least 10 times faster a play", f"{speed_up:.1f}", speed_up >= 10),
        ("At most 12 times the time of 10,000", f"{large / small:.1f}", large / small <= 12),
        ("Under 500 MB", f"{memory:.0f} MB", memory < 500),
    ]:
        print(f"{target}: {measured}, {'met' if met else 'MISSED'}")


def _seconds_to_post(installation: Installation) -> float:
    token = installation.club_with_token()
    bodies = [
        {
            "played_on": str(day),
            "variant": variant,
            "players": [
                {"name": name, "columns": finish.columns, "turn_order": finish.turn_order}
                for name, finish in seats
            ],
        }
        for day, variant, seats in history(POSTED, 200)
    ]
    with installation.serve() as server:
        start = perf_counter()
        for body in bodies:
            assert server.request("POST", "/api/v1/clubs/crag/plays/", body, token).status == 201
        return perf_counter() - start


def _import(installation: Installation, plays: int) -> tuple[float, float]:
    """Seconds, and the peak of resident memory in MB."""
    installation.club_with_token()
    write_sheet(sheet := installation.folder / "plays.csv", plays)
    start_up, _memory = _measured(installation, "import_plays", "--help")
    seconds, memory = _measured(installation, "import_plays", str(sheet), "--club=crag")
    return seconds - start_up, memory


def _measured(installation: Installation, *arguments: str) -> tuple[float, float]:
    start = perf_counter()
    process = installation.start(*arguments, stdout=subprocess.DEVNULL)
    _pid, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


if __name__ == "__main__":
    main()
