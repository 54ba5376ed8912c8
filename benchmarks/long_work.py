"""Long work in a simulated club, and how long it keeps a writer in another club waiting.

Usage: python -m benchmarks.long_work [--checkout FOLDER] [--plays N] [--postgres]

`--checkout` adds the Topout in another folder, such as an earlier release, as the baseline.
"""

import argparse
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.histories import write_sheet
from tests.installation import Installation
from tests.postgres import Postgres

ROOT = Path(__file__).resolve().parent.parent
_SET_UP = """
from dataclasses import replace
from django.core.management import call_command
from tracker.clubs.models import Club
from tracker.plays import players, recording
from tracker.plays.drafts import PlayDraft, SeatDraft
club = Club.objects.get(slug="crag")
oldest = club.plays.order_by("played_on", "position").first()
draft = oldest and PlayDraft.of(oldest)
"""
_IMPORT = "call_command('import_plays', 'plays.csv', club='crag')"
STEPS = {
    "Import": _IMPORT,
    "Edit the oldest note": "recording.correct_play(oldest, replace(draft, notes='A'), None)",
    "Correct its winner": """
first, *others = (SeatDraft(player=seat.player) for seat in reversed(draft.players))
recording.correct_play(oldest, replace(draft, players=[replace(first, winner=True), *others]), None)
""",
    "Merge a regular": """
players.merge_players(oldest.seats.first().player, players.add_player(club, None, name="Z"), None)
""",
    "Undo the import": """
from tracker.exchange.importing.running import undo_import
undo_import(club.imports.get(), None)
""",
    "Import again": _IMPORT,
    "Delete the club": "club.delete()",
}
_TIMED = """
import time
{set_up}
began = time.perf_counter(), time.process_time()
{step}
print(time.perf_counter() - began[0], time.process_time() - began[1])
"""
_ANOTHER_CLUB = """
import os, time
from django.db import OperationalError
from tracker.clubs.models import Club
from tracker.plays import players
club, longest = Club.objects.get(slug="other"), 0
print(flush=True)
while not os.path.exists("done"):
    began = time.perf_counter()
    try:
        players.add_player(club, None, name=str(time.time()))
    except OperationalError:
        pass
    longest = max(longest, time.perf_counter() - began)
    time.sleep(0.25)
print(longest)
"""


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--checkout", type=Path)
    parser.add_argument("--plays", type=int, default=100_000)
    parser.add_argument("--postgres", action="store_true")
    options = parser.parse_args()
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(TemporaryDirectory()))
        server = stack.enter_context(Postgres(durable=True)) if options.postgres else None
        installations = {}
        for name, checkout in {"today": ROOT, "baseline": options.checkout}.items():
            if checkout:
                url = server.new_database() if server else ""
                command = [sys.executable, str(checkout / "manage.py")]
                one = Installation(scratch / name, url, command, PYTHONPATH=str(checkout))
                for slug in ("crag", "other"):
                    one.run("create_club", slug, "--owner", "olive")
                write_sheet(one.folder / "plays.csv", options.plays)
                installations[name] = one
        print("Seconds; of them, Python's processor; peak memory; longest wait of another club")
        for title, step in STEPS.items():
            for name, installation in installations.items():
                print(f"{title:28} {name:9} {_measure(installation, step)}", flush=True)


def _measure(installation: Installation, step: str) -> str:
    (done := installation.folder / "done").unlink(missing_ok=True)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    neighbour = installation.start("shell", "-v0", "-c", _ANOTHER_CLUB, **pipes)
    neighbour.stdout.readline()
    script = _TIMED.format(set_up=_SET_UP, step=step)
    process = installation.start("shell", "-v0", "-c", script, **pipes)
    output = process.stdout.read()
    _pid, status, usage = os.wait4(process.pid, 0)
    done.touch()
    wait = float(neighbour.communicate()[0])
    memory = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    seconds, busy = (0.0, 0.0) if status else map(float, output.split()[-2:])
    times = "failed" if status else f"{seconds:6.2f} {busy:6.2f}"
    return f"{times:>13} {memory:5.0f} MB {wait:6.2f}"


if __name__ == "__main__":
    main()
