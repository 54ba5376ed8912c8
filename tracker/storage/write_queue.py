"""Let SQLite's writers in by turns."""

import threading
import time
from collections.abc import Callable
from typing import Any

from django.db import OperationalError
from django.db.backends.base.base import BaseDatabaseWrapper

from tracker.environment import WRITE_WAIT_SECONDS
from tracker.storage import checkpoints

_POLL_MILLISECONDS = 10
_front_of_queue = threading.Lock()


def queue_sqlite_writers(connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
    if connection.vendor != "sqlite":
        return
    checkpoints.take_over_checkpoints(connection.connection)
    if _begin_in_turn not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _begin_in_turn)


def _begin_in_turn(
    execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]
) -> Any:
    """SQLite has no queue: a writer asks less often the longer it waits, so newcomers starve it."""
    if sql != "BEGIN IMMEDIATE":
        return execute(sql, params, many, context)
    deadline = time.monotonic() + WRITE_WAIT_SECONDS
    if not _front_of_queue.acquire(timeout=WRITE_WAIT_SECONDS):
        raise OperationalError("database is locked")
    sqlite, database = context["connection"].connection, context["connection"].settings_dict["NAME"]

    def begin() -> Any:
        while True:
            try:
                return execute(sql, params, many, context)
            except OperationalError as error:
                if "locked" not in str(error) or time.monotonic() > deadline:
                    raise

    try:
        sqlite.execute(f"PRAGMA busy_timeout = {_POLL_MILLISECONDS}")
        if checkpoints.is_checkpoint_due(database):
            begin()
            try:
                checkpoints.checkpoint(database)
            finally:
                sqlite.rollback()  # only a transaction begun afterwards starts the log afresh
        return begin()
    finally:
        _front_of_queue.release()
        sqlite.execute(f"PRAGMA busy_timeout = {WRITE_WAIT_SECONDS * 1000}")
