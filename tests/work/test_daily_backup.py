import errno
from datetime import UTC, datetime
from unittest import mock

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import connection

from tests.factories import log
from tracker import environment
from tracker.backups import archive
from tracker.work.daily_backup import due_since, save_if_due

TODAY = "daily-2030-05-10.topout"


@pytest.fixture
def folder(db, settings, tmp_path, monkeypatch):
    # The duty is for SQLite alone, but a backup is the same on both.
    monkeypatch.setattr("tracker.work.daily_backup.connection", mock.Mock(vendor="sqlite"))
    monkeypatch.setattr("django.utils.timezone.now", lambda: datetime(2030, 5, 10, 9, tzinfo=UTC))
    settings.DATA_FOLDER, settings.DAILY_BACKUPS = tmp_path, 3
    (tmp_path / "backups").mkdir()
    return tmp_path / "backups"


def leave(folder, *days):
    for day in days:
        (folder / f"daily-{day}.topout").touch()
    return names(folder)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_one_is_made_a_day_and_the_oldest_go(folder, owner):
    leave(folder, "2030-04-30", "2030-05-01", "2030-05-07", "2030-99-99")
    (folder / "before-upgrade.topout").touch()
    (folder / ".daily-2030-05-08.topout.0a1b2c3d").touch()  # its worker was killed
    assert due_since() == datetime(2030, 5, 8, tzinfo=UTC)
    save_if_due()
    assert due_since() is None
    assert names(folder) == [
        "before-upgrade.topout",
        "daily-2030-05-01.topout",
        "daily-2030-05-07.topout",
        TODAY,
        "daily-2030-99-99.topout",
    ]
    archive.verify(folder / TODAY)
    tables = [part.name for part in archive.read(folder / TODAY) if hasattr(part, "name")]
    assert "auth_user" in tables
    assert [name for name in tables if name.startswith("django_q")] == []


def test_files_from_a_clock_that_ran_ahead_do_not_push_out_todays(folder, owner):
    leave(folder, "2040-01-01", "2040-01-02", "2040-01-03")
    save_if_due()
    assert names(folder)[0] == TODAY


def test_a_failed_backup_deletes_none(folder, owner):
    before = leave(folder, "2030-05-07", "2030-05-08", "2030-05-09")
    full = mock.patch("tracker.backups.archive.write", side_effect=OSError(errno.ENOSPC, "Full"))
    with full, pytest.raises(OSError, match="Full"):
        save_if_due()
    assert names(folder) == before


def test_an_empty_database_pushes_out_none(folder):
    before = leave(folder, "2030-05-07", "2030-05-08", "2030-05-09")
    save_if_due()
    assert names(folder) == before


def test_turned_off_it_neither_makes_nor_deletes(folder, owner, settings):
    settings.DAILY_BACKUPS = 0
    before = leave(folder, "2030-05-07")
    save_if_due()
    assert names(folder) == before


def test_the_setting(monkeypatch):
    for value, number in [("", 7), ("30", 30), ("0", 0), ("Off", 0)]:
        monkeypatch.setenv("TOPOUT_DAILY_BACKUPS", value)
        assert environment.daily_backups() == number
    monkeypatch.setenv("TOPOUT_DAILY_BACKUPS", "-1")
    with pytest.raises(ImproperlyConfigured, match="TOPOUT_DAILY_BACKUPS must"):
        environment.daily_backups()


def test_anonymising_says_how_long_daily_backups_keep_the_name(web, club):
    log(club, "Ada", "Ben")
    page = web.get(f"/c/crag/players/{club.players.get(name='Ada').pk}/anonymise/").text
    assert ("newest 7 daily backups" in page) == (connection.vendor == "sqlite")
