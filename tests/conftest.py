import os

import pytest
from django.core.cache import cache
from django.test import Client
from hypothesis import HealthCheck, settings

from tests import postgres
from tests.factories import api_as, make_club, make_user
from tests.installation import Installation
from tracker.security import counters

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"db", "transactional_db"} & set(item.fixturenames):
            item.add_marker("uses_database")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
    return report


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


@pytest.fixture
def installation(tmp_path):
    if os.name == "nt":
        pytest.skip("Tests with real processes need process groups")
    return Installation(tmp_path)


@pytest.fixture(params=["sqlite", "postgresql"])
def either_installation(request, installation):
    if request.param == "postgresql":
        url = request.getfixturevalue("postgres_server").new_database()
        installation.environment["DATABASE_URL"] = url
    return installation
