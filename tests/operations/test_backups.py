"""Backing up and restoring, on whichever database the tests run on."""

import gzip
import importlib
import shutil
from pathlib import Path

import pytest
from django.apps import apps
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from tests.factories import log, make_season, make_user
from tests.releases import sample
from tracker.backups import archive
from tracker.clubs.models import Club
from tracker.once.models import Receipt
from tracker.plays.models import Play
from tracker.rankings.seasons import delete_season

pytestmark = pytest.mark.usefixtures("transactional_db")

LATER_MIGRATIONS = {
    "9998_data": """[migrations.RunSQL("UPDATE plays_play SET location = 'Moved'")] * 2""",
    "9999_schema": """[
        migrations.AddField("play", "mood", models.TextField(db_default="calm")),
        migrations.CreateModel("Trophy", [("id", models.BigAutoField(primary_key=True))]),
    ]""",
}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "backup.topout"


def everything():
    found = {
        model._meta.label: list(model._base_manager.order_by("pk").values())
        for model in apps.get_models(include_auto_created=True)
        if model._meta.app_label != "django_q"
    }
    for club in found["clubs.Club"]:
        del club["revision"]
    for webhook in found["webhooks.Webhook"]:
        del webhook["restored_at"], webhook["busy_until"], webhook["position"]
    return found


def structure():
    with connection.cursor() as cursor:
        tables = connection.introspection.table_names(cursor)
        found = {table: connection.introspection.get_constraints(cursor, table) for table in tables}
    return {table: sorted(map(str, found[table].values())) for table in tables}


def rewritten(file, change=list, more_migrations=()):
    """A well-formed backup with other content."""
    migrations = [*archive.verify(file).migrations, *more_migrations]
    parts = change(list(archive.read(file)))
    with (other := file.with_name("rewritten")).open("wb") as stream:
        archive.write(stream, migrations, parts)
    return other


def with_a_row_twice(parts):
    return [twin for part in parts for twin in [part] * (2 if "'olive'" in str(part) else 1)]


def test_everything_comes_back_exactly(file):
    sample.fill()
    club = Club.objects.get()
    deleted = make_season(club, "Deleted").pk
    delete_season(club.seasons.get(pk=deleted), None)
    Receipt.objects.create(key="sent", outcome="/", logged_in=club.memberships.first().user)
    club.backlog.create(played_on=club.today(), position=1, plays=[])
    before, structure_before = everything(), structure()
    assert [name for name, rows in before.items() if not rows] == [
        "admin.LogEntry",
        "auth.User_user_permissions",
        "sessions.Session",
    ]
    revisions = [Club.objects.get().revision]
    call_command("backup", file)
    assert file.stat().st_mode & 0o777 == 0o600
    log(club, "Ada", "Newcomer")
    make_user("late")
    revisions.append(Club.objects.get().revision)
    call_command("restore", file, "--force")
    assert everything() == before
    assert club.webhooks.get().position == club.changes.latest("number").number
    assert structure() == structure_before
    assert Club.objects.get().revision not in revisions
    assert make_season(club, "Next").pk == deleted + 1  # or it would inherit that one's history


@pytest.mark.thorough
def test_a_restore_voids_later_cursors_only(club, api, file):
    def follow(cursor):
        return api.get("/api/v1/clubs/crag/changes/", {"since": cursor})

    log(club, "Ada", "Ben")
    before = follow("0").json()["cursor"]
    call_command("backup", file)
    log(club, "Ada", "Ben")
    after = follow(before).json()["cursor"]
    call_command("restore", file, "--force")
    assert follow(after).status_code == 410
    assert follow(before).json()["results"] == []
    play = log(club, "Ben", "Ada")  # takes the number that the voided cursor had reached
    assert follow(after).status_code == 410
    assert [change["id"] for change in follow(before).json()["results"]] == [play.pk]


def test_a_backup_holds_no_login_and_no_secret_key(web, file, settings):
    call_command("backup", file)
    text = gzip.decompress(file.read_bytes()).decode()
    assert "olive" in text
    assert Session.objects.get().session_key not in text
    assert settings.SECRET_KEY not in text


def test_data_is_replaced_only_by_force(owner, file):
    call_command("backup", file)
    with pytest.raises(CommandError, match="add --force"):
        call_command("restore", file)


def test_a_backup_replaces_only_a_backup(file):
    call_command("backup", file)
    call_command("backup", file)
    file.write_text("My diary")
    with pytest.raises(CommandError, match="not a Topout backup"):
        call_command("backup", file)
    assert file.read_text() == "My diary"


def test_bad_files_are_refused_before_the_database_is_touched(
    club, file, django_assert_num_queries
):
    call_command("backup", file)
    good = file.read_bytes()
    text, middle = gzip.decompress(good), len(good) // 2
    for content, cause in [
        (b"", "not a Topout backup"),
        (b'{"format":"topout","version":1}', "not a Topout backup"),
        (gzip.compress(b"Something else"), "not a Topout backup"),
        (good[:middle], "damaged or incomplete"),
        (good[:-1], "damaged or incomplete"),
        (good + b"more", "damaged or incomplete"),
        (good[:middle] + bytes([good[middle] ^ 1]) + good[middle + 1 :], "damaged"),
        (gzip.compress(text.replace(b"olive", b"clive")), "damaged or incomplete"),
        (gzip.compress(text.splitlines(keepends=True)[0]), "damaged or incomplete"),
        (gzip.compress(text.replace(b'"version":1', b'"version":2')), "newer release"),
        (rewritten(file, more_migrations=[("plays", "9999_later")]).read_bytes(), "newer release"),
    ]:
        file.write_bytes(content)
        with django_assert_num_queries(0), pytest.raises(CommandError, match=cause):
            call_command("restore", file, "--force")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        pytest.param(lambda parts: parts[:-2], "other tables", marks=pytest.mark.thorough),
        pytest.param(with_a_row_twice, "database refused", marks=pytest.mark.thorough),
        (lambda parts: [part for part in parts if "'olive'" not in str(part)], "database refused"),
    ],
    ids=["a missing table", "repeated rows", "a missing account"],
)
def test_a_restore_that_fails_late_changes_nothing(club, file, change, cause):
    log(club, "Ada", "Ben")
    call_command("backup", file)
    log(club, "Ada", "Cy")
    before = everything(), structure()
    with pytest.raises(CommandError, match=cause):
        call_command("restore", rewritten(file, change), "--force")
    assert (everything(), structure()) == before


@pytest.mark.thorough
def test_a_later_release_migrates_a_backup_and_this_one_takes_it_back(
    club, file, settings, monkeypatch
):
    log(club, "Ada", "Ben")
    call_command("backup", file)
    before = everything(), structure()
    later = file.with_name("later_migrations")
    shutil.copytree(Path(apps.get_app_config("plays").path, "migrations"), later)
    (previous,) = MigrationLoader(None).graph.leaf_nodes("plays")
    for name, operations in LATER_MIGRATIONS.items():
        (later / f"{name}.py").write_text(
            "from django.db import migrations, models\n"
            "class Migration(migrations.Migration):\n"
            f"    dependencies = [{previous}]\n"
            f"    operations = {operations}\n"
        )
        previous = ("plays", name)
    monkeypatch.syspath_prepend(file.parent)
    importlib.invalidate_caches()
    settings.MIGRATION_MODULES = {"plays": later.name}
    try:
        call_command("restore", file, "--force")
        (play,) = Play.objects.raw("SELECT * FROM plays_play")
        assert (play.location, play.mood) == ("Moved", "calm")
        settings.MIGRATION_MODULES = {}
        for command in (["rebuild_rankings"], ["backup", file]):
            with pytest.raises(CommandError, match="belongs to a newer release"):
                call_command(*command)
    finally:
        settings.MIGRATION_MODULES = {}
        call_command("restore", file, "--force")
    assert (everything(), structure()) == before
