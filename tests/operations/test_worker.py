"""The worker as a real process. The daily backup is the work that it is seen to do."""

import os
import signal
import sqlite3
import subprocess
from contextlib import closing, contextmanager

import pytest

from tests.operations.working import backups, takes_a_job
from tests.processes import PROC, started_by, wait_for, workers_of

needs_proc = pytest.mark.skipif(not PROC.is_dir(), reason="finds processes in /proc")


@contextmanager
def working(topout):
    with topout.start("work", stdout=subprocess.PIPE, stderr=subprocess.PIPE) as worker:
        try:
            assert "running" in worker.stdout.readline()
            yield worker
            worker.terminate()
            assert worker.wait(30) == 0
        finally:
            worker.kill()


@needs_proc
def test_serve_replaces_a_killed_worker_and_leaves_none_when_killed_itself(on_sqlite):
    on_sqlite.worker = True
    with on_sqlite.serve("--workers", 2) as server:
        wait_for(lambda: backups(on_sqlite))
        (first,) = workers_of(server)
        os.kill(first, signal.SIGKILL)
        backups(on_sqlite)[0].unlink()
        wait_for(lambda: backups(on_sqlite))
        assert "Starting it again" in server.log.read_text()
        assert len(workers_of(server)) == 1
        server.process.kill()
        wait_for(lambda: not started_by(server.process))


@needs_proc
@pytest.mark.parametrize("worker", [True, False])
@pytest.mark.thorough
def test_serve_has_a_worker_unless_told_not_to_and_stops_it_first(on_sqlite, worker):
    on_sqlite.worker = worker
    with on_sqlite.serve() as server:
        assert len(workers_of(server)) == worker
        server.process.terminate()
        assert server.process.wait(30) == 0
        assert workers_of(server) == []


@pytest.mark.thorough
def test_the_worker_goes_on_after_a_restore(on_either):
    on_either.run("backup", "saved.topout")
    with working(on_either):
        takes_a_job(on_either)
        on_either.run("restore", "saved.topout", "--force")
        takes_a_job(on_either)


@pytest.mark.thorough
def test_the_worker_goes_on_after_postgresql_has_dropped_it(on_postgresql):
    with working(on_postgresql) as worker:
        takes_a_job(on_postgresql)
        on_postgresql.query(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
        assert "for the database" in worker.stderr.readline()
        takes_a_job(on_postgresql)
    assert backups(on_postgresql) == []


def test_check_warns_until_a_worker_has_caught_up_which_needs_no_write_lock(on_sqlite):
    on_sqlite.query("UPDATE auth_user SET date_joined = '2025-01-01 00:00:00'")
    on_sqlite.query("DELETE FROM django_q_ormq")  # taking a job is a write
    warned = on_sqlite.attempt("check", "--fail-level", "WARNING")
    assert warned.returncode == 1
    assert "behind: “The daily backup”" in warned.stderr
    with closing(sqlite3.connect(on_sqlite.data / "topout.sqlite3")) as writer:
        writer.execute("BEGIN IMMEDIATE")
        with working(on_sqlite):
            wait_for(lambda: backups(on_sqlite))
    assert "no issues" in on_sqlite.run("check")
