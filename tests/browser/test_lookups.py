"""The replay, the odds explorer and filters: the controls and the figures always agree."""

import re
from itertools import cycle, islice

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import LOCAL, QUIET, find_chromium

CLIMB = [{"type": "roll", "dice": [3, 4, 3, 4]}, {"type": "move", "columns": [7, 7]}]
# Ada and Ben climb and stop in turn, so a turn is three steps. Then claims end it at step 14.
EVENTS = [
    *islice(cycle([*CLIMB, {"type": "stop"}]), 12),
    {"type": "claims_only"},
    {"type": "claim", "seat": 1, "columns": [6, 7, 8]},
]
PLAY = "/c/crag/plays/1/"


@pytest.fixture
def _scored(founded, server):
    token = founded[2]["olive"]
    url = "/api/v1/clubs/crag/live/"
    server.request("POST", url, {"players": ["Ada", "Ben"], "mode": "table"}, token)
    for version, event in enumerate(EVENTS, start=1):
        reply = server.request("POST", f"{url}1/events/", {**event, "version": version}, token)
        assert reply.status == 200


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def expect_step(page, step, news):
    expect(page.locator(".news")).to_contain_text(news)
    expect(page.locator("#replay")).to_have_attribute("data-lookup", "current")
    expect(page.get_by_text(f"Step {step} of 14")).to_be_visible()
    expect(page.get_by_role("slider")).to_have_value(str(step))
    expect(page).to_have_url(re.compile(rf"\?step={step}\b"))


@pytest.mark.usefixtures("_scored")
@pytest.mark.thorough
def test_every_tap_on_the_replay_counts_on_a_bad_network(phone, network):
    phone.goto(f"{PLAY}?step=0")
    network.mode = "hold"
    for _tap in range(5):
        button(phone, "Next").click()
    expect(phone.get_by_text("Loading…")).to_be_visible()
    expect(phone.get_by_text("Step 5 of 14")).to_be_visible()
    network.heal()
    expect_step(phone, 5, "Ben climbed 7 + 7")

    # The reply for step 6 comes after the one for step 7.
    network.mode, network.only = "hold", lambda _method, path: path.endswith("step=6")
    button(phone, "Next").click()
    button(phone, "Next").click()
    expect_step(phone, 7, "Ada rolled")
    network.heal()
    phone.wait_for_timeout(100)
    expect_step(phone, 7, "Ada rolled")

    network.mode = "offline"
    button(phone, "Next turn").click()
    expect(phone.get_by_text("The board still shows another step")).to_be_visible()
    network.heal()
    button(phone, "Try again").click()
    expect_step(phone, 9, "Ada stopped")

    phone.context.set_offline(True)
    button(phone, "Back").click()
    expect(button(phone, "Try again")).to_be_visible()
    phone.context.set_offline(False)
    expect_step(phone, 8, "Ada climbed")

    phone.clock.install()
    network.mode = "hold"
    button(phone, "End").click()
    phone.clock.fast_forward(9000)
    expect(button(phone, "Try again")).to_be_visible()


@pytest.mark.usefixtures("_scored")
@pytest.mark.parametrize("scripts", [True, False], ids=["scripts", "no scripts"])
def test_the_replay_moves_by_turn_and_slider_and_keeps_its_step(open_page, scripts):
    page = open_page(java_script_enabled=scripts)
    page.goto(PLAY)
    for name, step, news in [
        ("Previous turn", 12, "Ben stopped"),
        ("Back", 11, "Ben climbed"),
        ("Previous turn", 9, "Ada stopped"),
        ("Start", 0, "about to start"),
        ("Next turn", 3, "Ada stopped"),
    ]:
        button(page, name).click()
        expect_step(page, step, news)
    page.get_by_role("slider").fill("5")
    page.get_by_role("slider").press("Enter")
    expect_step(page, 5, "Ben climbed")

    page.reload()
    expect_step(page, 5, "Ben climbed")
    page.goto("/rules/")
    page.go_back()
    expect_step(page, 5, "Ben climbed")

    if scripts:
        page.get_by_role("slider").focus()
        for key in ["End", "ArrowRight", "Shift+ArrowLeft", "ArrowLeft", "ArrowLeft"]:
            page.keyboard.press(key)
        expect_step(page, 10, "Ben rolled")


def expect_odds(page, columns, figure):
    expect(page.locator("#odds .up")).to_have_text(figure)
    expect(page.locator("#odds .up")).to_be_visible()
    assert [int(box.input_value()) for box in page.locator("#odds :checked").all()] == columns


@pytest.mark.thorough
def test_the_odds_belong_to_the_ticked_columns(phone, network):
    phone.goto("/rules/")
    network.mode = "hold"
    phone.get_by_label("6", exact=True).uncheck()
    phone.get_by_label("8", exact=True).uncheck()
    expect(phone.locator("#odds .up")).to_be_hidden()
    network.heal()
    expect_odds(phone, [7], "64.4%")

    phone.goto("/print/")
    phone.go_back()
    expect_odds(phone, [7], "64.4%")

    network.mode = "offline"
    phone.get_by_label("2", exact=True).check()
    expect(button(phone, "Try again")).to_be_visible()
    expect(phone.locator("#odds .up")).to_be_hidden()
    phone.get_by_label("2", exact=True).uncheck()
    expect_odds(phone, [7], "64.4%")

    network.heal()
    phone.goto("/rules/?explore&columns=2,3,12")
    expect_odds(phone, [2, 3, 12], "43.8%")


@pytest.mark.thorough
def test_after_back_a_filter_says_what_the_page_shows(browser, server):
    def choose_and_go_back(page):
        page.goto(f"{server.url}/c/crag/plays/?variant=standard")
        page.evaluate("window.kept = true")
        page.locator(".filters summary").click()
        page.get_by_label("Variant").select_option("jumping")
        button(page, "Apply").click()
        page.wait_for_url(re.compile("jumping"))
        page.go_back(wait_until="commit")
        page.wait_for_function(
            "() => /standard/.test(location) && document.readyState == 'complete'"
        )
        return page.evaluate("[window.kept, document.querySelector('[name=variant]').value]")

    with browser.new_page() as page:
        assert choose_and_go_back(page) == [None, "standard"]

    # A phone keeps the page in memory instead, which Playwright turns off.
    with browser.browser_type.launch(
        executable_path=find_chromium("chromium"),
        args=QUIET + LOCAL,
        ignore_default_args=["--disable-back-forward-cache"],
    ) as keeping:
        assert choose_and_go_back(keeping.new_page()) == [True, "standard"]
