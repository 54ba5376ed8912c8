"""The guard against SQLite's WAL-reset bug."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.db import connection

from tests.factories import at_once, log
from tracker.storage import checkpoints


def test_which_versions_have_the_bug():
    affected = [(3, 40, 1), (3, 44, 5), (3, 45, 1), (3, 50, 6), (3, 51, 2)]
    mended = [(3, 44, 6), (3, 50, 7), (3, 51, 3), (3, 53, 0)]
    assert [v for v in affected + mended if checkpoints.has_wal_reset_bug(v)] == affected


@pytest.mark.either_database
def test_checkpoints_keep_the_log_short_and_never_meet_a_writer(
    transactional_db, club, monkeypatch
):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL has no such log")
    database, checkpoint, writers = connection.settings_dict["NAME"], checkpoints.checkpoint, []

    def watched(name):
        with closing(sqlite3.connect(name, timeout=0)) as writer:
            with pytest.raises(sqlite3.OperationalError, match="locked"):
                writer.execute("BEGIN IMMEDIATE")
            writers.append("kept out")
        checkpoint(name)

    def write():  # on a new connection
        for _ in range(12):
            log(club, "Ada", "Ben")
        assert connection.cursor().execute("PRAGMA wal_autocheckpoint").fetchone() == (0,)
        assert Path(f"{database}-wal").stat().st_size < 2**20

    monkeypatch.setattr(checkpoints, "has_wal_reset_bug", lambda: True)
    monkeypatch.setattr(checkpoints, "LOG_BYTES", 2**18)
    monkeypatch.setattr(checkpoints, "checkpoint", watched)
    at_once(write)
    assert len(writers) > 1
