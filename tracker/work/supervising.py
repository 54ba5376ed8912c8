"""Keep a worker running for as long as this process lives.

The worker's input is a pipe that only this process holds open. However this one ends, the system
closes the pipe, and the worker stops.
"""

import atexit
import logging
import os
import subprocess
import sys
import threading
import time
from typing import Any

from django.conf import settings

from tracker.work.stopping import SECONDS_TO_FINISH

_LONGEST_PAUSE_SECONDS = 30
_WANTED_BY_RELOADER = "TOPOUT_RELOADER_WORKS"

logger = logging.getLogger(__name__)


def keep_worker_running(*, under_reloader: bool = False) -> None:
    """`under_reloader` leaves it to the development server that this process is about to become."""
    if under_reloader:
        os.environ[_WANTED_BY_RELOADER] = "1"
    else:
        _Supervisor().start()


def start_with_reloader(**kwargs: Any) -> None:
    """Each reload is a new process, so the worker follows edits too."""
    if os.environ.pop(_WANTED_BY_RELOADER, None):
        keep_worker_running()


class _Supervisor:
    def __init__(self) -> None:
        self._owner = os.getpid()
        self._stopping = threading.Event()
        self._workers_end, own_end = os.pipe()
        self._lifeline = os.fdopen(own_end, "wb", buffering=0)

    def start(self) -> None:
        if hasattr(os, "register_at_fork"):  # the web server's processes must not hold it open
            os.register_at_fork(after_in_child=self._lifeline.close)
        self._spawn()
        atexit.register(self._stop)
        threading.Thread(target=self._restart_when_it_dies, daemon=True).start()

    def _spawn(self) -> None:
        # The same code as here, whether or not it is installed, and none from the current folder.
        path = filter(None, [os.environ.get("PYTHONPATH"), str(settings.PACKAGE.parent)])
        self._worker = subprocess.Popen(
            [sys.executable, "-P", "-m", "tracker.cli", "work", "--supervised"],
            stdin=self._workers_end,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(path)},
        )

    def _restart_when_it_dies(self) -> None:
        pause = 0.5
        while True:
            started = time.monotonic()
            status = self._worker.wait()
            has_lasted = time.monotonic() - started > _LONGEST_PAUSE_SECONDS
            pause = 1 if has_lasted else min(2 * pause, _LONGEST_PAUSE_SECONDS)
            if self._stopping.wait(pause):
                return
            if status:  # not Ctrl-C, which reaches the worker while the server is still finishing
                logger.warning("The worker ended with status %s. Starting it again.", status)
            try:
                self._spawn()
            except OSError as error:
                logger.error("The worker could not be started: %s", error)

    def _stop(self) -> None:
        if os.getpid() != self._owner:
            return
        self._stopping.set()
        self._lifeline.close()
        try:
            self._worker.wait(SECONDS_TO_FINISH + 1)
        except subprocess.TimeoutExpired:
            self._worker.kill()
