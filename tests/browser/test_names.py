"""The browser's side of names and time zones."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import type_names
from tests.browser.play_form import Club, server  # noqa: F401


@pytest.mark.thorough
def test_the_zone_is_guessed_and_the_picker_knows_apostrophes(open_page, server):  # noqa: F811
    page = open_page("olive", timezone_id="Asia/Calcutta")
    page.goto("/clubs/new/")
    expect(page.get_by_label("Time zone")).to_have_value("Asia/Kolkata")

    club = Club(server, "D'Arcy", "O'Dell", "Other")
    server.installation.query(
        "UPDATE clubs_player SET name = 'O’Dell', spelling_key = 'o’dell', name_key = 'o''dell'"
        f" WHERE id = {club.ids['Other']} RETURNING id"
    )
    page.goto(club.form)
    type_names(page, "d’arcy", "o’dell")
    for name, pressed in [("D'Arcy", "true"), ("O’Dell", "true"), ("O'Dell", "false")]:
        expect(page.locator(f'[data-name="{name}"]')).to_have_attribute("aria-pressed", pressed)
    expect(page.locator("[name=seat1-known]")).to_have_value(f"{club.ids['Other']} O’Dell")
    page.locator('[data-name="O\'Dell"]').click()
    expect(page.locator("[name=seat2-name]")).to_have_value("O'Dell")
