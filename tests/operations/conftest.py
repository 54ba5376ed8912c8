import shutil

import pytest

from tests.releases.make import fill


@pytest.fixture(scope="session")
def sqlite_sample(install, made_once):
    """For reading and copying only."""

    def filled(folder):
        fill(install(folder))

    return install(made_once(filled))


@pytest.fixture(scope="session")
def postgres_sample(install, postgres_server):
    url = postgres_server.new_database()
    fill(install(database_url=url))
    return url


@pytest.fixture
def on_sqlite(installation, sqlite_sample):
    shutil.copytree(sqlite_sample.data, installation.data)
    return installation


@pytest.fixture
def on_postgresql(installation, postgres_server, postgres_sample):
    installation.environment["DATABASE_URL"] = postgres_server.new_database(postgres_sample)
    return installation


@pytest.fixture(params=["sqlite", "postgresql"])
def on_either(request, installation):
    return request.getfixturevalue(f"on_{request.param}")
