from playwright.sync_api import expect

from tests.browser.conftest import type_names


def start(page, mode):
    page.goto("/c/crag/live/")
    type_names(page, "Ada", "Ben")
    page.get_by_label(mode).check()
    page.get_by_role("button", name="Start the game").click()
    page.wait_for_url("**/live/*/")


def roll(page, dice):
    for face in dice:
        page.locator(f"[data-die='{face}']").click()


def test_real_dice_with_a_follower_and_a_dropped_connection(page, open_page):
    start(page, "Real dice")
    follower, loads = open_page(), []
    follower.goto(page.url)
    page.on("load", loads.append)
    news = page.locator(".news")

    roll(page, "5342")
    page.get_by_role("button", name="7 + 7").click()
    expect(follower.locator(".news")).to_contain_text("Ada climbed 7 + 7")

    page.context.set_offline(True)
    roll(page, "1111")
    expect(page.get_by_text("No connection")).to_be_visible()
    page.context.set_offline(False)
    expect(news).to_contain_text("Ada climbed 2 + 2")
    expect(page.get_by_text("No connection")).to_be_hidden()

    page.keyboard.type("6666\n3333\n5342\n30")
    expect(news).to_contain_text("Ben stopped")
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("heading", name="Ben: roll or stop?")).to_be_visible()
    assert loads == []


def test_claims_to_the_win_and_its_replay(page):
    start(page, "Claims only")
    for name, columns in [("Ben", [2]), ("Ada", [6, 7, 8])]:
        page.get_by_role("radio", name=name).check()
        for column in columns:
            page.locator(f"[data-column='{column}'] .summit").click(force=True)
        page.get_by_role("button", name="Claim", exact=True).click()
        expect(page.locator(".news")).to_contain_text(f"{name} claimed")
    page.get_by_role("link", name="See the result").click()
    page.get_by_role("button", name="Back").click()
    expect(page.locator(".news")).to_contain_text("Ben claimed 2.")


def test_a_double_tap_rolls_once_and_picks_no_move(page):
    start(page, "The app rolls")
    page.locator("#roll").click()
    box = page.locator(".settling .moves button").first.bounding_box()
    page.mouse.click(box["x"] + 20, box["y"] + 20)
    expect(page.locator(".settling")).to_have_count(0)
    stamp = page.locator(".scene").get_attribute("data-stamp")
    assert stamp.startswith("2." if page.locator("[data-move]").count() else "3.")
