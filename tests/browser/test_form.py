"""Slips of the thumb at the logging form."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import type_names
from tests.browser.play_form import (
    Club,
    button,
    chip,
    column,
    count,
    enter,
    log_in,
    on_screen,
    save,
    server,  # noqa: F401
    unfold,
)

TWINS = [
    "Maximiliana Featherstonehaugh-Cholmondeley Sr",
    "Maximiliana Featherstonehaugh-Cholmondeley Jr",
]
NEWER_THAN_IOS_15 = """
  for (const [owner, name] of [
    [AbortSignal, "timeout"], [window, "structuredClone"], [Array.prototype, "at"],
    [SubmitEvent.prototype, "submitter"], [HTMLFormElement.prototype, "requestSubmit"],
  ]) delete owner[name];
  window.FormData = class extends FormData { constructor(form) { super(form); } };
"""


@pytest.fixture
def club(server):  # noqa: F811
    return Club(server, "Ada", "Ben", "Cy", "Olive")


@pytest.fixture
def page(open_page, club):
    page = open_page("olive")
    page.goto(club.form)
    return page


def test_three_regulars_take_seven_taps_on_an_old_phone(page, club):
    page.add_init_script(NEWER_THAN_IOS_15)
    page.reload()
    names = [chip(page, name) for name in ("Cy", "Ada", "Ben")]
    taps = [*names, *(count(page, *tap) for tap in enumerate([1, 0, 3])), button(page, "Save")]
    for target in taps:
        target.click()
    expect(page.get_by_role("heading", name="Ben won")).to_be_visible()
    assert (len(taps), club.results) == (7, [{"Ben": 3, "Cy": 1, "Ada": 0}])


def test_a_column_given_to_the_wrong_player_leaves_no_trace(page, club):
    enter(page, Ada=1, Ben=3, Cy=1)
    chip(page, "Olive").click()
    unfold(page, "Which columns?")
    for seat, number in [(0, 6), (3, 9), (3, 9), (1, 6), (1, 7)]:
        column(page, seat, number)
    expect(page.get_by_text("2 of 3 columns listed")).to_be_visible()
    column(page, 1, 8)
    save(page)
    assert club.results == [{"Ada": 1, "Ben": 3, "Cy": 1, "Olive": None}]


def test_back_and_reload_keep_the_form_and_after_saving_give_a_fresh_one(page, club):
    enter(page, Ada=3, Ben=1)
    before = on_screen(page)
    page.reload()
    page.goto(club.home)
    page.go_back()
    assert on_screen(page) == before
    button(page, "Save").dblclick()
    page.wait_for_url("**/plays/*/?saved*")
    page.go_back()
    expect(page.get_by_text("Saved. This form is for the next play.")).to_be_visible()
    enter(page, Ada=3, Ben=1)
    save(page)
    assert club.results == [{"Ada": 3, "Ben": 1}] * 2


def test_a_seat_retyped_after_did_you_mean_is_saved_as_retyped(page, club):
    type_names(page, "Olve", "Ben")
    count(page, 0, 3).click()
    save(page)
    page.get_by_label("Yes, Olive").check()
    expect(page.get_by_label("Name of player 1")).to_have_value("Olive")
    page.get_by_label("Name of player 1").fill("Carmen")
    expect(page.get_by_text("Did you mean")).to_be_hidden()
    save(page)
    assert club.results == [{"Carmen": 3, "Ben": None}]


@pytest.mark.thorough
def test_a_correction_keeps_its_date_and_unfolds_what_is_refused(page, club):
    play = club.log("Ada", "Ben", "Cy", played_on="2025-03-14")
    page.goto(f"{club.home}plays/{play['id']}/edit/")
    page.get_by_label("Date").fill("")
    unfold(page, "Turn order")
    page.locator("[name=seat1-place]").select_option("3")
    page.get_by_text("Turn order, places").click()
    save(page)
    expect(page.get_by_role("alert")).to_contain_text("Cy has no place")
    page.locator("[name=seat2-place]").select_option("2", timeout=2000)
    save(page)
    expect(page.get_by_text("The play is corrected.")).to_be_visible()
    assert [(one["played_on"], one["players"][1]["name"]) for one in club.plays] == [
        ("2025-03-14", "Cy")
    ]


def test_a_lapsed_login_loses_nothing(page, club):
    enter(page, Ada=3, Ben=1)
    page.context.clear_cookies()
    save(page)
    page.get_by_role("link", name="Log in to send").click()
    log_in(page, "olive")
    expect(page.locator("#waiting")).to_contain_text("Saved")
    assert club.results == [{"Ada": 3, "Ben": 1}]


@pytest.mark.thorough
def test_anyone_is_found_by_two_letters_and_long_names_fit_a_small_phone(open_page, server):  # noqa: F811
    club = Club(
        server, "Sam Smith", "Sam Jones", "Émile", *TWINS, *(f"Player {n}" for n in range(20))
    )
    page = open_page("olive", viewport={"width": 320, "height": 640})
    page.goto(club.form)
    found = page.locator("[data-matches] button")
    for typed, offered in [
        ("sa", ["Sam Jones", "Sam Smith"]),
        ("em", ["Émile"]),
        ("ch", TWINS[::-1]),
    ]:
        type_names(page, typed)
        expect(found).to_have_text(offered)
        found.first.click()
    type_names(page, "ch")
    found.click()
    page.locator("h1:visible").click()
    for summary in ("Which columns?", "Turn order"):
        unfold(page, summary)
    assert [seat["name"] for seat in on_screen(page)["players"]][2:] == TWINS[::-1]
    is_cut = "all => all.some(e => e.scrollWidth > e.clientWidth)"
    assert not page.locator("html, .name-box span, .chip:visible").evaluate_all(is_cut)
    assert page.get_by_label("Date").bounding_box()["width"] > 150
    assert count(page, 0, 5).bounding_box()["width"] >= 44


@pytest.mark.thorough
def test_finishing_a_game_is_the_ordinary_form(page, club):
    game = club.ask("POST", "/live/", players=["Ada", "Ben", "Cy"], mode="claims")["id"]
    for seat, number in enumerate([6, 7, 8]):
        event = {"type": "claim", "seat": seat, "columns": [number], "version": seat + 1}
        club.ask("POST", f"/live/{game}/events/", **event)
    page.goto(f"{club.home}live/{game}/finish/")
    count(page, 1, "").click()
    column(page, 2, 9)
    save(page)
    expect(page.get_by_role("alert")).to_contain_text("Nobody won")
    page.get_by_label("Won").first.check()
    save(page)
    assert [(s["name"], s["columns_claimed"], s["columns"]) for s in club.plays[0]["players"]] == [
        ("Ada", None, None),
        ("Ben", None, None),
        ("Cy", 2, [8, 9]),
    ]


@pytest.mark.thorough
def test_the_lobby_asks_about_names_and_keeps_its_seats_through_back(page, club):
    page.goto(f"{club.home}live/")
    type_names(page, "Olve")
    button(page, "+ Guest").dblclick()
    button(page, "Start the game").click()
    page.get_by_label("Yes, Olive").check()
    button(page, "Start the game").click()
    page.wait_for_url("**/live/*/")
    (game,) = club.ask("GET", "/live/")["results"]
    assert [one["name"] for one in game["players"]] == ["Olive", "Guest", "Guest 2"]
    page.goto(f"{club.home}live/")
    chip(page, "Ben").click()
    chip(page, "Cy").click()
    page.context.set_offline(True)
    button(page, "Start the game").click()
    expect(page.get_by_text("No connection, so that was not sent")).to_be_visible()
    page.context.set_offline(False)
    button(page, "Start the game").click()
    expect(page.locator("#live")).to_be_visible()
    page.wait_for_load_state()
    page.go_back()
    expect(page.get_by_role("link", name="Resume")).to_have_count(2)
    chip(page, "Ada").click()
    page.goto(club.home)
    page.go_back()
    expect(page.get_by_label("Name of player 1")).to_have_value("Ada")


def test_won_gives_way_to_a_winning_count_and_never_hides_a_second_winner(page):
    def winners():
        return [seat["name"] for seat in on_screen(page)["players"] if seat["winner"]]

    enter(page, Ada="", Ben="")
    page.get_by_label("Won").first.click()
    count(page, 1, 3).click()
    assert winners() == ["Ben"]
    page.get_by_label("Won").first.click()
    expect(page.get_by_text("This count makes a second winner")).to_be_visible()
    count(page, 1, 2).click()
    assert winners() == ["Ada"]


def test_save_stays_put_when_the_preview_answers(page):
    enter(page, Ada=3, Ben=1)
    height = page.locator("#play-form").bounding_box()["height"]
    count(page, 0, 2).click()
    expect(page.get_by_text("Nobody won")).to_be_visible()
    assert page.locator("#play-form").bounding_box()["height"] == height
