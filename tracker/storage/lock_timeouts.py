"""How long PostgreSQL waits for a lock."""

from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper

from tracker.environment import WRITE_WAIT_SECONDS


def limit_lock_waits(connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
    """Set once connected, since PgBouncer refuses a setting sent with the connection."""
    if connection.vendor != "postgresql":
        return
    is_chosen = "lock_timeout" in connection.settings_dict["OPTIONS"].get("options", "")
    limit = "DEFAULT" if is_chosen else f"'{WRITE_WAIT_SECONDS}s'"
    connection.connection.execute(f"SET lock_timeout = {limit}")
