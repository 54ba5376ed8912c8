import pytest
from playwright.sync_api import expect

from tests.browser.conftest import type_names


def count(page, seat, number):
    return page.locator(f"[name=seat{seat}-columns_claimed][value='{number}']")


def save(page):
    page.get_by_role("button", name="Save", exact=True).click()


def test_a_game_night(page, server):
    page.get_by_role("link", name="Log the first play").click()
    type_names(page, "Ada", "Ben", "Cy")
    page.get_by_text("Which columns?").click()
    for name, columns in {"Ada": [6, 7, 8], "Ben": [2, 8]}.items():
        page.get_by_label("Whose columns").get_by_role("button", name=name).click()
        for column in columns:
            page.locator(f"[data-column='{column}'] .summit").click(force=True)
    expect(count(page, 0, 2)).to_be_checked()  # Ben took 8 from her
    page.get_by_label("Whose columns").get_by_role("button", name="Ada").click()
    page.locator("[name=seat0-columns][value='9']").click()
    count(page, 2, 0).click()
    page.get_by_role("button", name="Started").nth(1).click()
    expect(page.locator("output:visible")).to_have_text(["1st", "2nd", "3rd"])
    save(page)
    expect(page.get_by_role("heading", name="Ada won")).to_be_visible()
    seats = server.get("/api/v1/clubs/crag/plays/").json()["results"][0]["players"]
    assert [(s["columns"], s["turn_order"]) for s in seats] == [
        ([6, 7, 9], None),
        ([2, 8], 1),
        ([], None),
    ]

    taps = [
        page.get_by_role("link", name="Log a play"),
        *(page.get_by_role("button", name=name, exact=True) for name in ("Cy", "Ada", "Ben")),
        *(count(page, seat, number) for seat, number in enumerate([1, 1, 3])),
        page.get_by_role("button", name="Save", exact=True),
    ]
    for target in taps:
        target.click()
    expect(page.get_by_role("heading", name="Ben won")).to_be_visible()

    page.get_by_role("link", name="Rematch").click()
    save(page)
    expect(page.get_by_role("alert")).to_contain_text("Nobody won")
    page.get_by_label("Won").nth(1).check()
    save(page)
    expect(page.get_by_role("heading", name="Cy won")).to_be_visible()


def test_logging_without_javascript(open_page):
    page = open_page("olive", java_script_enabled=False)
    page.goto("/c/crag/plays/new/")
    page.get_by_label("Name of player 1").fill("Ada")
    page.get_by_label("Name of player 2").fill("Ben")
    count(page, 1, 3).check()
    save(page)
    expect(page.get_by_role("heading", name="Ben won")).to_be_visible()


@pytest.mark.thorough
def test_the_api_docs_need_no_other_host(open_page, server):
    page, requested = open_page(), []
    page.on("request", lambda request: requested.append(request.url))
    page.goto("/api/docs/")
    expect(page.get_by_text("/api/v1/clubs/{club}/leaderboard/", exact=True)).to_be_visible(
        timeout=30_000
    )
    assert [url for url in requested if not url.startswith((server.url, "data:", "blob:"))] == []
