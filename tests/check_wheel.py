"""Run the `topout` command given as the argument, from an installed wheel, outside the checkout."""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.installation import Installation

PAGES = ["/", "/c/demo/", "/admin/login/", "/api/docs/", "/static/topout/topout.css"]

if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(folder, command=[sys.argv[1]]).serve("--demo") as server,
    ):
        statuses = {page: server.get(page).status for page in PAGES}
        assert set(statuses.values()) == {200}, statuses
        german = server.request("GET", "/rules/", headers={"Accept-Language": "de"})
        assert b"Regeln" in german.body
        assert "/setup/" in server.log.read_text()
    load = "from games.engine.network import load_networks; load_networks()"
    subprocess.run([Path(sys.argv[1]).with_name("python"), "-I", "-c", load], check=True)
    print("The installed wheel serves.")
