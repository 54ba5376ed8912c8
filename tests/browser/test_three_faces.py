import json
import re
import shlex
from pathlib import Path

from playwright.sync_api import expect

MANUAL = Path(__file__).parents[2] / "docs" / "api.md"


def test_the_manuals_example_and_a_correction_show_alike_everywhere(page, server, installation):
    command = shlex.split(re.search(r"^curl [^`]+", MANUAL.read_text("utf-8"), re.M)[0])
    path = command[1].removeprefix("http://127.0.0.1:8000")
    token = installation.run("token", "olive").strip()
    play = server.request("POST", path, command[-1].encode(), token).json()

    page.goto(f"/admin/plays/play/{play['id']}/change/")
    page.locator("[name=seats-1-name]").fill("Cy")
    page.get_by_role("button", name="Save", exact=True).click()

    document = server.get("/api/v1/clubs/crag/leaderboard/").json()
    assert json.loads(installation.run("leaderboard", "--club", "crag", "--json")) == document
    rows = [re.compile(rf"{r['name']}.*{r['rating']:.0f}", re.S) for r in document["results"]]
    assert [row["name"] for row in document["results"]] == ["Ada", "Cy"]
    for address in ("/c/crag/", "/admin/rankings/standing/"):
        page.goto(address)
        expect(page.locator("main tbody tr")).to_have_text(rows)
