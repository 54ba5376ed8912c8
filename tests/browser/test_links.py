"""A phone that has only a link, and little signal."""

from playwright.sync_api import expect

from tests.browser.play_form import Club, cards, enter, save, server  # noqa: F401
from tests.browser.test_offline_copy import READ_COPY, until


def test_a_play_logged_offline_outlives_its_link(server, network, open_page):  # noqa: F811
    club = Club(server, "Ada", "Ben")

    def open_a_new_link():
        link = club.ask("POST", "/links/", access="log")
        page.goto(link["url"].removeprefix(server.url))
        return link["id"]

    page = open_page(base_url=network.url)
    first = open_a_new_link()
    until(page, lambda: page.evaluate(READ_COPY))
    network.mode = "offline"
    page.goto(club.form)
    enter(page, Ada=3, Ben=1)
    save(page)
    expect(cards(page, "waiting")).to_have_count(1)

    club.ask("DELETE", f"/links/{first}/")
    network.heal()
    page.goto(club.home)
    expect(page.get_by_role("heading", name="This link has ended")).to_be_visible()
    expect(page.get_by_text("no working link")).to_be_visible()
    assert club.plays == []

    open_a_new_link()
    expect(cards(page, "done")).to_have_count(1)
    assert club.results == [{"Ada": 3, "Ben": 1}]
