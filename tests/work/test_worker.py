import threading
from datetime import timedelta

import pytest
from django.db import OperationalError, connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django_q.models import OrmQ

from tests.factories import at_once, make_user
from tracker.work import jobs
from tracker.work.duties import nudge
from tracker.work.worker import Worker

commits = pytest.mark.django_db(transaction=True)


def work(worker):
    worker.look()
    worker.finish()


@commits
def test_nudges_are_rolled_back_and_do_not_pile_up(register):
    register("sweep")
    register("mop")
    with transaction.atomic():
        nudge("mop")
        transaction.set_rollback(True)
    for _time in range(5):
        nudge("sweep")
    assert (jobs.take(), jobs.take()) == (["sweep"], [])


@commits
def test_a_job_taken_before_the_commit_does_not_stand_for_its_nudge(register):
    register("sweep")
    nudge("sweep")
    with transaction.atomic():
        nudge("sweep")
        if connection.vendor == "postgresql":  # SQLite's lock keeps the worker out
            at_once(jobs.take)
    assert jobs.take() == ["sweep"]


@commits
def test_an_idle_worker_only_reads(register):
    register("sweep")
    with CaptureQueriesContext(connection) as queries:
        Worker().look()
    assert [query["sql"].split()[0] for query in queries] == ["SELECT"]


@commits
def test_what_is_due_is_done_without_a_job_and_an_unknown_job_is_dropped(register):
    done = []
    register("due", lambda: done.append("due"), timezone.now)
    register("idle", lambda: done.append("idle"))
    jobs.add("from another release")
    worker = Worker()
    work(worker)
    work(worker)
    assert (done, OrmQ.objects.count()) == (["due"], 0)


@commits
def test_a_slow_duty_delays_no_other_and_loses_no_nudge(register):
    release, quick_ran, slow_runs = threading.Event(), threading.Event(), []
    register("slow", lambda: slow_runs.append(release.wait(30)))
    register("quick", quick_ran.set)
    worker = Worker()
    for name in ["slow"] * 5 + ["quick"]:
        nudge(name)
        worker.look()
    assert quick_ran.wait(30)
    assert slow_runs == []
    release.set()
    worker.finish()
    assert len(slow_runs) == 2
    work(worker)
    assert len(slow_runs) == 3


@commits
def test_failures_stop_no_other_duty_and_an_outage_is_soon_tried_again(
    register, monkeypatch, caplog
):
    monkeypatch.setattr("tracker.work.worker.RETRY_SECONDS", 0)
    attempts = []

    def locked_at_first():
        attempts.append(1)
        if len(attempts) == 1:
            raise OperationalError("database is locked")

    register("blind", since=lambda: 1 / 0)
    register("broken", lambda: 1 / 0, timezone.now)
    register("locked", locked_at_first, timezone.now)
    worker = Worker()
    for _look in range(3):
        work(worker)
    assert len(attempts) == 2
    assert "Blind failed" in caplog.text
    assert "Broken failed" in caplog.text


@commits
def test_the_worker_outlasts_a_locked_database(register, monkeypatch, caplog):
    monkeypatch.setattr("tracker.storage.write_queue.WRITE_WAIT_SECONDS", 0.05)
    done = []
    register("sweep", lambda: done.append(1))
    nudge("sweep")
    worker = Worker()

    def look_briefly():
        if connection.vendor == "postgresql":
            connection.cursor().execute("SET lock_timeout = 50")
        work(worker)

    with transaction.atomic():
        list(OrmQ.objects.select_for_update())
        at_once(look_briefly)
    assert (done, "waiting for the database" in caplog.text) == ([], True)
    work(worker)
    assert done == [1]


def test_the_admin_shows_what_is_behind_and_not_the_queue(db, client, register):
    register("late", since=lambda: timezone.now() - timedelta(hours=3))
    register("fresh", since=timezone.now)
    client.force_login(make_user("root", is_staff=True, is_superuser=True))
    page = client.get("/admin/").text
    assert "The worker is behind: “Late” has waited for 3\xa0hours." in page
    assert "Fresh" not in page
    assert "django_q" not in page
