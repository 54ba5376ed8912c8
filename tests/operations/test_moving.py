"""Upgrades, moves and lost databases, with real processes."""

import pytest

from tests.operations.trials import post_play
from tests.releases.sample import API, TOKEN
from tracker.backups import archive


def contents(topout):
    """Without what a restore makes afresh, or JSON, whose keys PostgreSQL puts in another order."""
    columns = topout.query(
        "SELECT t.name, group_concat('\"' || c.name || '\"') FROM sqlite_master t, "
        "pragma_table_info(t.name) c WHERE t.type = 'table' AND c.name != 'revision' "
        "AND (t.name != 'webhooks_webhook' "
        "OR c.name NOT IN ('restored_at', 'busy_until', 'position')) "
        "AND t.name NOT IN ('django_migrations', 'django_q_ormq', 'sqlite_sequence') "
        "AND instr(t.sql, 'JSON_VALID(\"' || c.name || '\")') = 0 GROUP BY t.name"
    )
    return {table: {*topout.query(f"SELECT {names} FROM {table}")} for table, names in columns}


def answers(server):
    paths = ["leaderboard", "plays", "plays/4/history", "live", "head-to-head", "changes"]
    replies = {path: server.get(f"{API}/{path}/", TOKEN).json() for path in paths}
    return replies["changes"]["cursor"], {path: replies[path]["results"] for path in paths}


@pytest.mark.thorough
def test_from_sqlite_to_postgresql_and_back(on_sqlite, postgres_server, install, tmp_path):
    away = install(database_url=postgres_server.new_database())
    back = install()
    on_sqlite.run("backup", tmp_path / "there")
    away.run("restore", tmp_path / "there")
    away.run("backup", tmp_path / "again")
    back.run("restore", tmp_path / "again")
    assert len(contents(back)["rankings_ratedseat"]) == 15
    assert contents(back) == contents(on_sqlite)
    with on_sqlite.serve() as old, away.serve() as moved, back.serve() as returned:
        assert answers(old) == answers(moved) == answers(returned)
        assert [post_play(one, "new").json()["id"] for one in (old, moved, returned)] == [10] * 3


def test_sqlite_is_saved_once_before_an_upgrade(on_sqlite):
    on_sqlite.query("DROP TABLE django_session")
    on_sqlite.query("DELETE FROM django_migrations WHERE app = 'sessions'")
    on_sqlite.run("backup", "by-hand")
    assert not on_sqlite.query("SELECT 1 FROM django_migrations WHERE app = 'sessions'")
    with on_sqlite.serve(wait=False) as one, on_sqlite.serve() as other:
        one.wait_until_ready()
    (saved,) = (on_sqlite.data / "backups").iterdir()
    assert (one.log.read_text() + other.log.read_text()).count("then upgrading") == 1
    assert on_sqlite.query("SELECT count(*) FROM django_session") == [(0,)]
    assert ("sessions", "0001_initial") not in archive.verify(saved).migrations

    database = on_sqlite.data / "topout.sqlite3"
    before = contents(on_sqlite)
    database.write_bytes(b"Ruined" * 1000)
    assert "is damaged. Move it away" in on_sqlite.attempt("restore", saved, "--force").stderr
    database.unlink()
    on_sqlite.run("restore", saved)
    assert contents(on_sqlite) == before
