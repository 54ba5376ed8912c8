"""First reads in large clubs, in turns with the baseline and with an earlier release.

Usage: python -m benchmarks.scale.growth --checkout FOLDER [--keep FOLDER] [--only NAME ...]

The release in `--checkout` builds each club, and this one serves an upgraded copy.
"""

import json
import subprocess
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.scale.client import API, Client, typical
from benchmarks.scale.clubs import DATABASES, HERE, fill, installed, owners_headers
from benchmarks.scale.measuring import STATISTICS
from tests.installation import Installation

SEASONS = {"quarter": 91, "year": 365}
RARE_VARIANT = "five-columns"
"""No simulated play has it."""
# The worker and autovacuum would do this soon, but during the timing.
_FINISH_UPGRADE = """
from django.db import connection
from tracker.rankings.rating.updating import rate_backlogs
rate_backlogs()
if connection.vendor == "postgresql":
    connection.cursor().execute("VACUUM ANALYZE")
"""


class Site(NamedTuple):
    client: Client
    owner: dict[str, str]
    ids: dict[str, int]

    def read(self, path: str) -> None:
        headers = self.owner if path.endswith("/edit/") else {}
        self.client.open("GET", path.format(**self.ids), **headers).read()


def main() -> None:
    parser = ArgumentParser()
    parser.add_argument("--checkout", type=Path, required=True, help="an earlier release")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the clubs for another run")
    parser.add_argument("--only", nargs="+", help="such as sqlite-crowd")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).absolute()
        folder.mkdir(exist_ok=True)
        folder.chmod(0o755)  # PostgreSQL may run as another user
        for database in DATABASES:
            names = {club: f"{database.lower()}-{club}" for club in ("100k", "crowd", "1M")}
            with ExitStack() as stack:
                sites = {
                    club: _both(stack, folder / name, database, club, options.checkout.resolve())
                    for club, name in names.items()
                    if not options.only or name in options.only
                }
                if sites:
                    _report(database, sites)


def _both(stack: ExitStack, folder: Path, database: str, club: str, earlier: Path) -> list[Site]:
    """The club as this release serves it, and as the earlier one does."""
    copy = folder.with_name(f"{folder.name}-upgraded")
    if not copy.exists():
        with installed(folder, database, earlier) as installation:
            fill(installation, club)
        subprocess.run(["cp", "-a", folder, copy], check=True)  # which keeps PostgreSQL's owner
    now = stack.enter_context(installed(copy, database, HERE))
    now.run("migrate")
    now.run("shell", "--command", _FINISH_UPGRADE)
    then = stack.enter_context(installed(folder, database, earlier))
    return [_serve(stack, now), _serve(stack, then)]


def _serve(stack: ExitStack, installation: Installation) -> Site:
    token, owner = installation.run("token", "olive").strip(), owners_headers(installation)
    client = Client(stack.enter_context(installation.serve()).port, token)
    rows = json.loads(client.read(f"{API}leaderboard/"))["results"]
    ids = {"one": rows[0]["player"], "other": rows[1]["player"]}
    ids |= {row["name"]: row["id"] for row in json.loads(client.read(f"{API}seasons/"))["results"]}
    last = date.today() - timedelta(30)  # noqa: DTZ011
    for name in SEASONS.keys() - ids.keys():
        days = {"starts_on": str(last - timedelta(SEASONS[name] - 1)), "ends_on": str(last)}
        ids[name] = client.write("POST", "seasons/", {"name": name, **days})["id"]
    client.connection.close()  # or the server would, while the next club is prepared
    return Site(client, owner, ids)


def _report(database: str, sites: dict[str, list[Site]]) -> None:
    print(f"\n| {database}, ms: now / earlier / baseline | {' | '.join(sites)} |")
    print("| --- " * (len(sites) + 1) + "|")
    for name, path, baseline in _cases():
        reads = [
            [partial(now.read, path), partial(then.read, path)]
            + ([partial(now.read, baseline)] if baseline else [])
            for now, then in sites.values()
        ]
        works = [read for club in reads for read in club]
        times = iter(typical(*works, prepare=partial(_write_to, sites), tries=5))
        cells = (" / ".join(f"{next(times):,.0f}" for _read in club) for club in reads)
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def _write_to(sites: dict[str, list[Site]]) -> None:
    """So that no cache can answer."""
    for pair in sites.values():
        for site in pair:
            site.client.connection.close()
            site.client.write("PATCH", "", {"name": "Crag"})


def _cases() -> Iterator[tuple[str, str, str]]:
    for name, path in STATISTICS.items():
        if "?" in path:  # filtered
            yield name, API + path, f"/baseline/crag/{path}"
    for face, path in {"API": f"{API}leaderboard/", "page": "/c/crag/"}.items():
        yield f"Leaderboard, {face}", path, ""
        for season in SEASONS:
            yield f"… of a season of a {season}", f"{path}?season={{{season}}}", ""
    yield "A player's edit page", "/c/crag/players/{one}/edit/", ""
    yield "Plays of a rare variant, API", f"{API}plays/?variant={RARE_VARIANT}", ""


if __name__ == "__main__":
    main()
