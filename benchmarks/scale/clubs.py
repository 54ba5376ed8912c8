"""The simulated clubs, each in an installation of its own that may be kept for another run."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.installation import Installation
from tests.postgres import Postgres

HERE = Path(__file__).parents[2]
DATABASES = ["SQLite", "PostgreSQL"]
CLUBS = {
    "1k": (1000, 200),
    "100k": (100_000, 200),
    "1M": (1_000_000, 200),
    "crowd": (100_000, 10_000),
}
_LOG_IN = """
from django.contrib.auth.models import User
from django.test import Client
client = Client()
client.force_login(User.objects.get(username="olive"))
print(client.cookies["sessionid"].value)
"""


@contextmanager
def installed(folder: Path, database: str, checkout: Path = HERE) -> Iterator[Installation]:
    """The Topout in `checkout`, with its data in the folder."""
    installation = Installation(
        folder,
        command=[sys.executable, "-m", "django"],
        DJANGO_SETTINGS_MODULE="benchmarks.scale.settings",
        PYTHONPATH=str(checkout),
        TOPOUT_API_RATE="100000000/min",  # never reached, but counted
    )
    # A worker would begin its daily backup during the timing. 1.0.0 has none to turn off.
    installation.worker = not (checkout / "tracker" / "work").is_dir()
    with ExitStack() as stack:
        if database == "PostgreSQL":
            postgres = stack.enter_context(Postgres(durable=True, folder=folder / "postgres"))
            installation.environment["DATABASE_URL"] = postgres.url("postgres")
        yield installation


def fill(installation: Installation, club: str) -> None:
    """Build the club `crag`, unless an earlier run has."""
    if not (built := installation.folder / "built").exists():
        installation.run("create_club", "crag", "--owner", "olive", "--public")
        command = [sys.executable, "-m", "benchmarks.scale.building", *map(str, CLUBS[club])]
        subprocess.run(command, env=installation.environment, cwd=installation.folder, check=True)
        built.touch()


def owners_headers(installation: Installation) -> dict[str, str]:
    """What the browser of the clubs' owner would send."""
    session = installation.run("shell", "--verbosity", "0", "--command", _LOG_IN).split()[-1]
    return {"Cookie": f"sessionid={session}; csrftoken={'a' * 32}", "X-CSRFToken": "a" * 32}
