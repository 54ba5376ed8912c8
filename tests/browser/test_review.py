"""From the winning stop to trying a decision again, on a server that has no worker."""

import re

from playwright.sync_api import expect

from games.logbook import write_entry
from tests.reviews.games import SHORT_GAME


def test_a_review_arrives_drives_the_replay_and_asks_before_it_tells(founded, server, open_page):
    token, url = founded[2]["olive"], "/api/v1/clubs/crag/live/"
    server.request("POST", url, {"players": ["Ada", "Ben"]}, token)
    for version, event in enumerate(SHORT_GAME, start=1):
        server.request("POST", f"{url}1/events/", write_entry(event) | {"version": version}, token)
    page = open_page()
    page.goto("/c/crag/live/1/")
    page.get_by_role("link", name="Review", exact=True).click()
    page.get_by_role("link", name="The review is ready").click(timeout=60_000)

    chart = page.locator(".chance-chart svg")
    chart.click(position={"x": chart.bounding_box()["width"] / 6, "y": 30})
    expect(page.locator("#replay .news")).to_have_text("Ada stopped.")
    expect(page).to_have_url(re.compile(r"\?step=3#replay$"))
    page.get_by_role("button", name="Start", exact=True).click()
    expect(chart.locator("[data-cursor]")).to_have_attribute("transform", "translate(0)")

    # With two climbers free no roll can bust, so any engine would have rolled on.
    stop = page.locator("details", has_text="Turn 1: roll or stop?")
    stop.evaluate("fold => { fold.open = true }")
    expect(stop.get_by_text("Chance to win")).to_be_hidden()
    stop.locator("label", has_text="Stop").click()
    expect(stop.get_by_text("Good try.")).to_be_visible()
    stop.locator("label", has_text="Roll again").click()
    expect(stop.get_by_text("That is the best choice.")).to_be_visible()
    expect(stop.get_by_text("Good try.")).to_be_hidden()
    stop.get_by_role("link", name="See it in the replay").click()
    expect(page.get_by_text("Step 2 of 18")).to_be_in_viewport()
    page.go_back()
    expect(stop.get_by_text("That is the best choice.")).to_be_in_viewport()
