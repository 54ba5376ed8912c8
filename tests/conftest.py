import gc
import os
import shutil

import pytest
from django.core.cache import cache
from django.core.files import locks
from django.db import connection
from django.test import Client
from hypothesis import HealthCheck, is_hypothesis_test, settings

from tests import one_door, postgres
from tests.factories import api_as, make_club, make_user
from tests.installation import LEAN_MANAGE, Installation
from tracker.security import counters
from tracker.site.static_files import StaticFilesMiddleware
from tracker.web.call_stack import roomy

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
gc.set_threshold(50_000)  # Django's heap is large, and the default sweeps it all the time
roomy(pytest.CallInfo.from_call.__func__)  # every test and fixture runs inside this

# These are about pages and headers. Their queries meet PostgreSQL in other tests.
EITHER_DATABASE = (
    "tests/security/",
    "tests/site/test_offline.py",
    "tests/site/test_static_files.py",
    "tests/live/test_replays.py",
    "tests/live/test_table.py",
)
# What --quick leaves out, to stay under a minute.
SLOW_FOLDERS = (
    "tests/browser/",
    "tests/live/",
    "tests/operations/",
    "tests/releases/",
    "tests/security/",
)
SLOW_FIXTURES = {"install", "postgres_server", "transactional_db"}


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")
    parser.addoption("--quick", action="store_true", help="leave out the tests marked slow")
    parser.addoption("--thorough", action="store_true", help="add the tests marked thorough")


def is_slow(item):
    database = item.get_closest_marker("django_db")
    return (
        item.nodeid.startswith(SLOW_FOLDERS)
        or SLOW_FIXTURES & set(item.fixturenames)
        or hasattr(item.module, "Installation")
        or (database and database.kwargs.get("transaction"))
        or is_hypothesis_test(item.obj)
    )


def repeats_on_another_database(item):
    """A trial with real processes runs on one database, unless the run is thorough."""
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    database = parameters.get("either_installation") or parameters.get("on_either")
    usual = item.get_closest_marker("usually_on")
    return database and database not in (usual.args if usual else ["sqlite"])


def leave_out(marker, config, items):
    config.hook.pytest_deselected(items=[one for one in items if one.get_closest_marker(marker)])
    items[:] = [one for one in items if not one.get_closest_marker(marker)]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        by_fixture = {"db", "transactional_db"} & set(item.fixturenames)
        if by_fixture or item.get_closest_marker("django_db"):
            item.add_marker("uses_database")
        if item.nodeid.startswith(EITHER_DATABASE):
            item.add_marker("either_database")
        if is_slow(item):
            item.add_marker("slow")
        if repeats_on_another_database(item):
            item.add_marker("thorough")
    if config.getoption("--quick"):
        leave_out("slow", config, items)
    if not config.getoption("--thorough"):
        leave_out("thorough", config, items)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session", autouse=True)
def _find_static_files_once():
    """Every test client has middleware of its own, which would look for them all again."""
    files = StaticFilesMiddleware().files
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            StaticFilesMiddleware, "add_files_from_finders", lambda self: self.files.update(files)
        )
        yield


@pytest.fixture(autouse=True)
def _watch_the_one_door():
    with connection.execute_wrapper(one_door.guard):
        yield


@pytest.fixture(scope="session", autouse=True)
def _empty_tables_by_deleting():
    """Django's TRUNCATE after a test that commits has PostgreSQL make every table's files anew."""

    def deletions(self, style, tables, **options):
        return [f"DELETE FROM {self.quote_name(table)}" for table in tables]

    with pytest.MonkeyPatch.context() as patch:
        if connection.vendor == "postgresql":
            patch.setattr(type(connection.ops), "sql_flush", deletions)
        yield


@pytest.fixture(autouse=True)
def _forget_cached_values():
    cache.clear()
    counters.path().unlink(missing_ok=True)


@pytest.fixture
def owner(db):
    return make_user("olive")


@pytest.fixture
def club(owner):
    return make_club("crag", owner)


@pytest.fixture
def public_club(club):
    club.is_public = True
    club.save()
    return club


@pytest.fixture
def member(club):
    return make_user("max", club)


@pytest.fixture
def api(club, owner):
    return api_as(owner)


@pytest.fixture
def web(club, owner):
    client = Client()
    client.force_login(owner)
    return client


@pytest.fixture(scope="session")
def postgres_server():
    if not postgres.find_programs():
        pytest.skip("PostgreSQL is not installed")
    with postgres.Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    """`made_once(make)` is a folder that `make` has filled, once for all of the run's workers."""
    own = tmp_path_factory.getbasetemp()
    common = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own

    def folder_of(make):
        folder = common / make.__name__
        with folder.with_suffix(".lock").open("w") as lock:
            locks.lock(lock, locks.LOCK_EX)
            if not folder.exists():
                make(unfinished := tmp_path_factory.mktemp("unfinished"))
                unfinished.rename(folder)
        return folder

    return folder_of


@pytest.fixture(scope="session")
def blank(made_once):
    """Gives a migrated SQLite file to copy, which saves seconds."""

    def migrated(folder):
        Installation(folder, command=LEAN_MANAGE).run("migrate")

    return lambda: made_once(migrated) / "data" / "topout.sqlite3"


@pytest.fixture(scope="session")
def django_db_keepdb(blank, django_db_modify_db_settings):
    """On SQLite, the test database is laid ready for pytest-django to keep."""
    if is_sqlite := connection.vendor == "sqlite":
        shutil.copy(blank(), connection.settings_dict["TEST"]["NAME"])
    return is_sqlite


@pytest.fixture(scope="session")
def install(tmp_path_factory, blank):
    """Makes installations, each in a new folder unless it is given one.

    One that has no data at its first command gets a migrated database.
    """
    if os.name == "nt":
        pytest.skip("Tests with real processes need process groups")

    def install_one(folder=None, **options):
        folder = folder or tmp_path_factory.mktemp("installation")
        options = {"command": LEAN_MANAGE, "worker": False, "blank": blank, **options}
        return Installation(folder, **options)

    return install_one


@pytest.fixture
def installation(install, tmp_path):
    return install(tmp_path)


@pytest.fixture(params=["sqlite", "postgresql"])
def either_installation(request, installation):
    """With an empty database."""
    installation.blank = None
    if request.param == "postgresql":
        url = request.getfixturevalue("postgres_server").new_database()
        installation.environment["DATABASE_URL"] = url
    return installation
