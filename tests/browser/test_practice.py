import re

from playwright.sync_api import expect


def test_following_the_computer_and_rolling_without_a_signal(phone, network):
    """This server has no worker, so a thread of its own plays the computer."""
    # At once, or on a busy machine the computer's turn would be over first.
    phone.add_init_script('onload = () => document.querySelector("#pause")?.click()')
    for _game in ("in which olive starts", "in which the computer does"):
        phone.goto("/practice/")
        phone.get_by_role("button", name="Start the game").click()
    scene, news = phone.locator("#scene"), phone.locator("#latest .news")
    expect(phone.get_by_role("button", name="Go on")).to_be_visible()
    phone.get_by_role("link", name="Next").click()
    expect(news).to_contain_text("Computer climbed", timeout=15_000)
    expect(phone.get_by_role("button", name="Go on")).to_be_visible()
    phone.get_by_role("link", name="Skip", exact=True).click()
    expect(news).to_contain_text(re.compile("Computer (stopped|lost)"), timeout=15_000)

    version = int(scene.get_attribute("data-version"))
    network.mode = "lose replies"
    phone.locator("#roll").click()
    expect(phone.locator("#notices")).to_contain_text("No connection")
    expect(phone.locator("#roll")).to_have_attribute("aria-disabled", "true")
    network.mode = "ok"
    expect(news).to_contain_text("olive", timeout=15_000)
    expect(phone.locator("#notices")).to_be_empty()
    assert int(scene.get_attribute("data-version")) - version in (1, 2)  # an only move is made
