"""The worker's duty: a thread for each webhook with something to send, so none waits for another.

A courier holds no database connection while it waits for a receiver. Those whose last attempt
failed have a lane of their own, so any number of them leaves room for the healthy.
"""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any
from weakref import WeakValueDictionary

from django.db import InterfaceError, OperationalError, connection
from django.db.models import Min
from django.db.models.functions import Greatest
from django.utils import timezone

from tracker.clubs.models import Club
from tracker.feeds.webhooks import attempts
from tracker.feeds.webhooks.models import State, Webhook
from tracker.work.duties import nudge

DUTY = "webhooks"
SECONDS_AFTER_A_FAULT = 30

logger = logging.getLogger(__name__)


class Lane:
    def __init__(self, couriers: int, connections: int, pause: float = 0) -> None:
        self.most_couriers, self._pause = couriers, pause
        self.couriers: dict[int, threading.Thread] = {}
        self._connections = threading.Semaphore(connections)
        self._turns: WeakValueDictionary[int, Any] = WeakValueDictionary()

    @contextmanager
    def database(self, club: int) -> Iterator[None]:
        """A club has one place in the queue, however many webhooks it has."""
        with self._turns.setdefault(club, threading.Lock()), self._connections:
            try:
                yield
            finally:
                connection.close()
                time.sleep(self._pause)


# Together they stay under the usual limit of 1,024 open files. The pause leaves SQLite's lock free.
HEALTHY = Lane(couriers=500, connections=2)
FAILING = Lane(couriers=200, connections=1, pause=0.05)


def wake(club: Club, **signal: Any) -> None:
    """Called in the transaction of every change. It costs a club without webhooks one query."""
    if club.webhooks.filter(state=State.ACTIVE).exists():
        nudge(DUTY)


def waiting_since() -> datetime | None:
    due = Webhook.objects.due(timezone.now())
    since: datetime | None = due.aggregate(at=Min(Greatest("wanted_at", "busy_until")))["at"]
    return since


def dispatch() -> None:
    """Start a courier for each webhook that is due and has none. It does not wait for them."""
    due = Webhook.objects.due(timezone.now()).order_by("failures", "busy_until")
    for pk, club, failures in due.values_list("pk", "club", "failures"):
        lane = FAILING if failures else HEALTHY
        has_one = pk in HEALTHY.couriers or pk in FAILING.couriers
        if not has_one and len(lane.couriers) < lane.most_couriers:
            # No daemon, so that a worker that is told to stop records what it has just sent.
            courier = threading.Thread(target=_run, args=[pk, club, lane], name=DUTY, daemon=False)
            lane.couriers[pk] = courier
            try:
                courier.start()
            except RuntimeError:
                del lane.couriers[pk]
                raise


def _run(pk: int, club: int, lane: Lane) -> None:
    try:
        _deliver(pk, club, lane)
    except (OperationalError, InterfaceError) as error:
        logger.warning("Webhook %s has to wait for the database: %s", pk, type(error).__name__)
    except Exception:
        logger.exception("Webhook %s failed, and will be tried again.", pk)
        threading.main_thread().join(SECONDS_AFTER_A_FAULT)
    finally:
        del lane.couriers[pk]


def _deliver(pk: int, club: int, lane: Lane) -> None:
    while threading.main_thread().is_alive():
        with lane.database(club):
            attempt = attempts.take(pk)
        if not attempt:
            return
        has_arrived = attempt.send()
        with (HEALTHY if has_arrived else FAILING).database(club):
            rest = attempt.record()
        if not has_arrived:
            return
        lane = HEALTHY
        time.sleep(rest)
