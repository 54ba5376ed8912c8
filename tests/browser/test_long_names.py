"""The longest names that are allowed, on the narrowest phone."""

import pytest

from tests.browser.conftest import PHONE

UNBROKEN = "Wolfeschlegelsteinhausenbergerdorff" * 2
SPACED = "Maria de las Mercedes Wilhelmina von Hohenzollern-Sigmaringen"

# What passes the screen's edge, or is cut off by a card. A region made to scroll may be wider.
STICKING_OUT = """() => [...document.querySelectorAll("main, main *")].filter((one) => {
  if (one.closest(".scroll > *, svg, select, textarea, .visually-hidden")) return false;
  if (!one.checkVisibility()) return false;
  const spills = getComputedStyle(one).overflowX === "visible" ? one.scrollWidth : 0;
  const box = one.getBoundingClientRect();
  return Math.max(box.right, box.left + spills) > innerWidth + 1;
}).map((one) => `${one.localName}.${one.className}`)"""


@pytest.mark.thorough
def test_the_longest_names_break_no_page(browser, shared_server, founded):
    def post(path, **body):
        reply = shared_server.request("POST", f"/api/v1/{path}", body, founded[2]["olive"])
        assert reply.status == 201, reply.body
        return reply.json()

    post("clubs/", name=UNBROKEN[:60], slug="long", public=True)
    day = "2025-03-14"
    season = post("clubs/long/seasons/", name=UNBROKEN[:60], starts_on=day, ends_on=day)["id"]
    empty = post(
        "clubs/long/seasons/", name=UNBROKEN[1:61], starts_on="2024-01-01", ends_on="2024-01-02"
    )["id"]
    seats = [{"name": UNBROKEN[:60], "columns": [6, 7, 8]}, {"name": SPACED[:60], "columns": [2]}]
    for _ in range(5):
        play = post("clubs/long/plays/", players=seats, played_on=day)
    one, other = (seat["player"] for seat in play["players"])
    paths = [
        *("", f"?season={season}", f"?season={empty}", f"embed/?season={season}"),
        *("players/", f"players/{one}/?season={season}", f"players/{one}/edit/"),
        *("head-to-head/", "head-to-head/?player=", f"head-to-head/?player={one}&opponent={other}"),
        *(f"columns/?player={one}", "seasons/", "records/", f"nights/{day}/", "settings/", "live/"),
        *(f"plays/?player={one}", f"plays/{play['id']}/?saved", f"plays/{play['id']}/edit/"),
    ]
    with browser.new_context(viewport=PHONE | {"width": 320}, service_workers="block") as context:
        cookie = {"name": "sessionid", "value": founded[1]["olive"], "url": shared_server.url}
        context.add_cookies([cookie])
        page = context.new_page()
        broken = {}
        for path in [*(f"/c/long/{path}" for path in paths), "/", "/account/"]:
            assert page.goto(shared_server.url + path).ok, path
            if found := page.evaluate(STICKING_OUT):
                broken[path] = found
        assert broken == {}

        page.goto(f"{shared_server.url}/c/long/import/")
        code = page.locator("#embed-code").input_value()
        other_site = context.new_page()
        other_site.set_content(code, wait_until="domcontentloaded")
        assert other_site.locator("iframe").bounding_box()["width"] <= 320
