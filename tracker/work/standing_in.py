"""Do a duty on a thread of this process, for an installation that runs no worker."""

import logging
import threading
import time
from collections.abc import Callable

from django.db import connection, transaction

logger = logging.getLogger(__name__)

HEAD_START_SECONDS = 1.5
"""A worker has this long to take the work."""

_running: dict[object, threading.Lock] = {}


def stand_in(run: Callable[[], None]) -> None:
    """Call `run` soon after the current transaction, unless that is under way already."""

    def later() -> None:
        try:
            time.sleep(HEAD_START_SECONDS)
            run()
        except Exception:
            logger.exception("Work in the background failed, and is left for later.")
        finally:
            lock.release()
            connection.close()

    def start() -> None:
        if lock.acquire(blocking=False):
            threading.Thread(target=later, daemon=True).start()

    lock = _running.setdefault(run, threading.Lock())
    transaction.on_commit(start)
