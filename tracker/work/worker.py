"""The worker: one process that gives each run of a duty a thread, so that none waits for another.

django-q2's own cluster needs four processes besides one for each job at a time, and they outlive a
parent that is killed.
"""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import Error, InterfaceError, OperationalError, connection

from tracker.web.call_stack import roomy
from tracker.work import duties, jobs
from tracker.work.duties import Duty

POLL_SECONDS = 0.2
RETRY_SECONDS = 5

logger = logging.getLogger(__name__)


class Worker:
    def __init__(self) -> None:
        self._duties = duties.registered()
        self._runs: dict[str, list[threading.Thread]] = {name: [] for name in self._duties}
        self._wanted: set[str] = set()
        self._next_sweep = dict.fromkeys(self._duties, 0.0)
        self._is_cut_off = False

    def work(self, stopping: threading.Event) -> None:
        while not stopping.is_set():
            self.look()
            time.sleep(POLL_SECONDS)
        connection.close()
        self.finish()

    def look(self) -> None:
        """Start whatever has been asked for or is overdue, as far as each duty has room."""
        for runs in self._runs.values():
            runs[:] = [run for run in runs if run.is_alive()]
        if self._take_jobs():
            self._sweep()
        for name, duty in self._duties.items():
            if name in self._wanted and len(self._runs[name]) < duty.at_once:
                self._wanted.remove(name)
                run = threading.Thread(target=self._run, args=[duty], name=name, daemon=True)
                run.start()
                self._runs[name].append(run)

    def finish(self) -> None:
        for runs in self._runs.values():
            for run in runs:
                run.join()

    def _take_jobs(self) -> bool:
        try:
            self._wanted.update(jobs.take())
        except Error as error:
            if not self._is_cut_off:
                logger.warning("The worker is waiting for the database: %s", _one_line(error))
            self._is_cut_off = True
            self._next_sweep = dict.fromkeys(self._duties, 0.0)
            connection.close()
            time.sleep(1)
            return False
        if self._is_cut_off:
            logger.warning("The worker has the database again.")
        self._is_cut_off = False
        return True

    def _sweep(self) -> None:
        """Find the work whose job was lost, or that time alone has made due."""
        for name, duty in self._duties.items():
            if time.monotonic() < self._next_sweep[name]:
                continue
            self._next_sweep[name] = time.monotonic() + duty.every
            with self._surviving(duty):
                if not self._runs[name] and duty.waiting_since():
                    self._wanted.add(name)

    @roomy
    def _run(self, duty: Duty) -> None:
        with self._surviving(duty):
            try:
                duty.run()
            finally:
                connection.close()

    @contextmanager
    def _surviving(self, duty: Duty) -> Iterator[None]:
        try:
            yield
        except (OperationalError, InterfaceError) as error:
            logger.warning("%s has to wait for the database: %s", duty.title, _one_line(error))
            soon = time.monotonic() + RETRY_SECONDS
            self._next_sweep[duty.name] = min(self._next_sweep[duty.name], soon)
        except Exception:
            logger.exception("%s failed, and will be tried again.", duty.title)


def _one_line(error: Exception) -> str:
    return " ".join(str(error).split())
