"""Failures at moments that a trial with a real server cannot pick."""

import errno
from unittest import mock

import pytest
from django.contrib.sessions.models import Session
from django.db import OperationalError, connection

from tests.factories import at_once, log
from tracker.clubs.links import password_path
from tracker.plays.writing import writing


def test_a_session_that_cannot_be_saved_is_an_outage(web, member):
    with mock.patch.object(Session, "save", side_effect=OperationalError("disk I/O error")):
        reply = web.get(password_path(member))
    assert (reply.status_code, reply["Retry-After"]) == (503, "5")


@pytest.mark.parametrize(
    ("error", "status"),
    [(OSError(errno.ENOSPC, "Full"), 503), (OSError(errno.EACCES, "No"), 500), (KeyError(), 500)],
)
def test_only_an_outage_is_worth_trying_again(web, error, status):
    web.raise_request_exception = False
    with mock.patch("tracker.site.views.general.empty_board", side_effect=error):
        assert web.get("/").status_code == status


def test_writers_give_up_on_a_busy_database_and_then_go_on(transactional_db, club, monkeypatch):
    def refused():
        if connection.vendor == "postgresql":
            connection.cursor().execute("SET lock_timeout = 50")
        with pytest.raises(OperationalError, match="lock"):
            log(club, "Ada", "Ben")

    with monkeypatch.context() as patch, writing(club, None):
        patch.setattr("tracker.storage.write_queue.WRITE_WAIT_SECONDS", 0.05)
        at_once(refused, refused, refused)
    at_once(*[lambda: log(club, "Ada", "Ben")] * 3)
    assert club.plays.count() == 3
