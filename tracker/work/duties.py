"""What other parts ask of the worker. They keep what is due in tables of their own."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from tracker.work import jobs

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


@dataclass(frozen=True)
class Duty:
    name: str
    run: Callable[[], None]
    waiting_since: Callable[[], datetime | None]
    title: "StrOrPromise"
    at_once: int
    every: float


_duties: dict[str, Duty] = {}


def register(
    name: str,
    run: Callable[[], None],
    waiting_since: Callable[[], datetime | None],
    title: "StrOrPromise",
    *,
    at_once: int = 2,
    every: float = 60,
) -> None:
    """Give the worker a duty. Call it from an app's `ready`.

    `run` does all that is due, which may be nothing. It may be killed at any point, and each worker
    runs it on up to `at_once` threads. `waiting_since` only reads: it says when the oldest thing
    still to do fell due, or None. The worker asks it `every` so many seconds.
    """
    _duties[name] = Duty(name, run, waiting_since, title, at_once, every)


def registered() -> dict[str, Duty]:
    return dict(_duties)


def nudge(name: str) -> None:
    """Have a worker run the duty as soon as the current transaction, if any, has committed."""
    jobs.add(_duties[name].name)


def nudge_all(**kwargs: object) -> None:
    for name in _duties:
        nudge(name)
