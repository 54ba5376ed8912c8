"""Run the `topout` command given as the argument, from an installed wheel, outside the checkout."""

import sys
import tempfile

from tests.installation import Installation

PAGES = ["/", "/c/demo/", "/admin/login/", "/api/docs/", "/static/topout/topout.css"]

if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(folder, command=[sys.argv[1]]).serve("--demo") as server,
    ):
        statuses = {page: server.get(page).status for page in PAGES}
        assert set(statuses.values()) == {200}, statuses
        assert "/setup/" in server.log.read_text()
    print("The installed wheel serves.")
