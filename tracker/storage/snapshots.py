"""Read the database as of one moment."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.db import connection, transaction


@contextmanager
def snapshot() -> Iterator[None]:
    """Make every read inside see the same moment, without holding up a writer.

    It also serves as a decorator, for a view that only reads.
    """
    with ExitStack() as stack:
        if connection.in_atomic_block:
            pass
        elif connection.vendor == "postgresql":
            stack.enter_context(transaction.atomic())
            with connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        else:
            sqlite: Any = connection
            sqlite.ensure_connection()
            usual, sqlite.transaction_mode = sqlite.transaction_mode, "DEFERRED"
            stack.callback(setattr, sqlite, "transaction_mode", usual)
            stack.enter_context(transaction.atomic())
        yield
