"""Keep clear of SQLite's WAL-reset bug.

A checkpoint that begins just as another connection starts the log afresh can lose committed pages.
SQLite checkpoints after a commit, with the write lock released. Where it has the bug, that is
turned off, and the next writer checkpoints while holding the lock, so that nobody can be writing.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

LOG_BYTES = 4 * 2**20  # about where SQLite would checkpoint


def has_wal_reset_bug(version: tuple[int, int, int] = sqlite3.sqlite_version_info) -> bool:
    mended_from = {(3, 44): (3, 44, 6), (3, 50): (3, 50, 7)}.get(version[:2], (3, 51, 3))
    return version < mended_from


def take_over_checkpoints(sqlite: sqlite3.Connection) -> None:
    if has_wal_reset_bug():
        sqlite.execute("PRAGMA wal_autocheckpoint = 0")
        sqlite.execute(f"PRAGMA journal_size_limit = {LOG_BYTES}")  # so its size shows its use


def is_checkpoint_due(database: str) -> bool:
    try:
        return has_wal_reset_bug() and Path(f"{database}-wal").stat().st_size > LOG_BYTES
    except OSError:
        return False


def checkpoint(database: str) -> None:
    """Call this with the write lock held. The connection that holds it may not checkpoint."""
    # Like SQLite's own, one that fails, as on a full disk, is left to the next writer.
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(database)) as other:
        other.execute("PRAGMA synchronous = FULL")
        other.execute("PRAGMA wal_checkpoint(PASSIVE)")
