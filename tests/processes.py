"""Watching real processes. Finding them takes Linux's /proc."""

import time
from contextlib import suppress
from pathlib import Path

PROC = Path("/proc")


def status(pid):
    """The fields of `stat` that follow the name: state, parent, group, session and so on."""
    return (PROC / f"{pid}/stat").read_text().rpartition(")")[2].split()


def started_by(process):
    """Each living process in the session that this one leads, with its arguments."""
    found = {}
    for folder in PROC.glob("[0-9]*"):
        with suppress(OSError):
            state, _parent, _group, session, *_ = status(folder.name)
            if int(session) == process.pid and state != "Z":
                found[int(folder.name)] = (folder / "cmdline").read_text().split("\0")
    return found


def workers_of(server):
    return [pid for pid, arguments in started_by(server.process).items() if "work" in arguments]


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.025)
