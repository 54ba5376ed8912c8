"""Choosing a friendly in the lobby and with no signal, and hearing of a trophy afterwards."""

import pytest
from playwright.sync_api import expect

from tests.browser.play_form import Club, cards, enter, save, unfold


@pytest.fixture
def server(shared_server):
    return shared_server


@pytest.mark.thorough
def test_a_friendly_is_preselected_kept_offline_and_earns_no_trophy(server, open_page):
    club, page = Club(server, "Ada", "Ben"), open_page(user="olive")
    page.goto(f"{club.home}live/")
    rated, friendly = (page.locator(f"[name=rated][value={value}]") for value in ("yes", "no"))
    expect(rated).to_be_checked()
    page.get_by_label("The app rolls").first.check()
    expect(friendly).to_be_checked()
    friendly.click()
    page.get_by_label("Real dice").check()
    page.reload()
    expect(friendly).to_be_checked()

    page.goto(club.form)
    expect(page.locator("#play-form.ready")).to_be_visible()
    page.context.set_offline(True)
    unfold(page, "Location, notes")
    page.get_by_label("A friendly").check()
    enter(page, Ada=3, Ben=0)
    save(page)
    expect(cards(page, "waiting")).to_contain_text("Friendly")
    enter(page, Ben=3, Ada=0)
    save(page)
    page.context.set_offline(False)
    expect(cards(page, "done")).to_have_count(2)
    expect(page.locator("#waiting [data-news]:visible")).to_have_text(
        ["Ben earned trophies: First summit and Shut-out."]
    )
    assert [play["rated"] for play in club.plays] == [False, True]
