"""Plays saved with no signal, on plain http, where the browser helps least."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.play_form import (
    Club,
    button,
    cards,
    count,
    enter,
    is_saving,
    log_in,
    save,
    server,  # noqa: F401
    unfold,
)

ADA, BEN, CY = {"Ada": 3, "Ben": 1}, {"Ben": 3, "Cy": 0}, {"Cy": 3, "Ada": 2}


@pytest.fixture
def club(server):  # noqa: F811
    return Club(server, "Ada", "Ben", "Cy")


@pytest.fixture
def page(open_page, network, club):
    """With a session of its own, which a test may end."""
    page = open_page(base_url=network.plain_url)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"/login/?next={club.form}")
    log_in(page, "olive")
    expect(page.get_by_text("need HTTPS")).to_be_visible()
    network.mode, network.only = "offline", is_saving
    return page


def keep(page, *results):
    for result in results:
        enter(page, **result)
        save(page)


def all_sent(page, network):
    network.heal()
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(
        page.locator("#waiting[data-status=settled], #waiting[data-status=refused]")
    ).to_be_visible()


def log_out(page):
    page.get_by_label("Menu").click()
    button(page, "Log out").click()


def test_plays_arrive_once_in_order_with_their_date_through_two_tabs(page, network, club):
    earlier = datetime.now(UTC) - timedelta(days=3)
    page.clock.set_system_time(earlier)
    page.reload()
    network.mode = "lose replies"
    keep(page, ADA, BEN)
    page.clock.set_system_time(datetime.now(UTC))
    other = page.context.new_page()
    other.goto(club.form)
    keep(other, CY)
    page.reload()
    expect(page.get_by_text("3 plays are waiting")).to_be_visible()
    all_sent(page, network)
    assert club.results == [ADA, BEN, CY]
    assert club.plays[0]["played_on"] == earlier.date().isoformat()


@pytest.mark.parametrize("mode", ["offline", "lose replies"])
@pytest.mark.thorough
def test_a_waiting_play_can_be_changed_or_dropped(page, network, club, mode):
    network.mode = mode
    keep(page, ADA, BEN)
    network.only = None
    cards(page).first.get_by_text("Drop").click()
    cards(page).get_by_text("Change", exact=True).click()
    count(page, 1, 2).click()
    save(page)
    all_sent(page, network)
    assert club.results == [{"Ben": 3, "Cy": 2}]


def test_questions_wait_for_the_person_and_hold_up_nothing(page, network, club):
    keep(page, ADA, BEN, {"Ben": 3, "Ada": 0})
    club.log("Ada", "Ben")
    hidden = club.ask("POST", f"/players/{club.ids['Cy']}/anonymise/")["name"]
    all_sent(page, network)
    expect(cards(page, "refused")).to_have_count(2)
    assert len(club.plays) == 2
    for answer in ("Same game: show it", f"Yes, {hidden}"):
        page.goto(club.home)
        cards(page, "refused").first.get_by_text("Open").click()
        page.get_by_text(answer).click()
        if answer.startswith("Yes"):
            save(page)
        expect(page.get_by_role("heading", name=" won")).to_be_visible()
    assert club.results[1:] == [{"Ben": 3, "Ada": 0}, {"Ben": 3, hidden: 0}]
    expect(page.locator("#waiting")).to_be_hidden()


def test_a_play_is_never_sent_as_another_account(page, network, club):
    keep(page, ADA)
    warnings, stale = [], page.context.new_page()
    stale.goto(club.form)
    page.on("dialog", lambda dialog: warnings.append(dialog.message))
    network.only = lambda method, path: method == "POST" and path == club.form
    log_out(page)
    expect(page.get_by_text("It is sent when olive logs in here.")).to_be_visible()
    assert "Not sent yet: 1." in warnings[0]
    page.goto(f"/login/?next={club.form}")
    log_in(page, "max")
    network.heal()
    expect(stale.get_by_text("no longer logged in as olive")).to_be_visible()
    expect(cards(page)).to_have_count(0)
    assert club.plays == []
    page.goto(f"/login/?next={club.form}")
    log_in(page, "olive")
    expect(cards(page, "done")).to_have_count(1)
    (change,) = club.ask("GET", f"/plays/{club.plays[0]['id']}/history/")["results"]
    assert change["user"] == "olive"


@pytest.mark.thorough
def test_a_play_for_a_club_that_is_out_of_reach_is_kept_in_sight(page, network, club, server):  # noqa: F811
    keep(page, ADA)
    server.installation.query(f"UPDATE clubs_club SET slug = 'moved' WHERE slug = '{club.slug}'")
    all_sent(page, network)
    page.goto("/")
    expect(cards(page, "refused")).to_contain_text("lost access")
    server.installation.query(f"UPDATE clubs_club SET slug = '{club.slug}' WHERE slug = 'moved'")
    button(page, "Try again").click()
    expect(cards(page, "done")).to_have_count(1)
    assert club.results == [ADA]


def test_a_browser_that_stores_nothing_says_so_and_still_sends(page, network, club):
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    keep(page, ADA)
    expect(page.get_by_text("Keep this page open")).to_be_visible()
    all_sent(page, network)
    assert club.results == [ADA]


@pytest.mark.thorough
def test_a_waiting_tap_is_in_sight_away_from_its_game(page, network, club):
    game = club.ask("POST", "/live/", players=["Ada", "Ben"], mode="app")["id"]
    page.goto(f"{club.home}live/{game}/")
    page.locator("#roll").click()
    page.goto(club.home)
    expect(page.get_by_text("Waiting to reach a game")).to_be_visible()
    club.ask("DELETE", f"/live/{game}/")
    network.heal()
    expect(page.get_by_text("Not applied in a game")).to_be_visible()


@pytest.mark.thorough
def test_logging_out_holds_with_no_connection_and_warns_of_a_drop(page, network, club):
    network.mode = "lose replies"
    keep(page, ADA)
    network.mode, network.only = "offline", None
    button(page, "Drop").click()
    expect(cards(page, "dropping")).to_have_count(1)
    warnings = []
    page.on("dialog", lambda dialog: warnings.append(dialog.message))
    log_out(page)
    expect(page.get_by_role("heading", name="You are logged out")).to_be_visible()
    assert "Not sent yet: 1." in warnings[0]
    network.heal()
    page.goto(club.form)
    page.locator("main").get_by_role("link", name="Log in").click()
    log_in(page, "olive")
    expect(cards(page, "dropped")).to_have_count(1)
    assert club.plays == []


@pytest.mark.thorough
def test_a_play_with_no_winner_is_pointed_out_among_many(page):
    keep(page, ADA, BEN, CY)
    enter(page, Ada=2, Ben=1)
    save(page)
    expect(cards(page).last.get_by_text("It needs one winner")).to_be_visible()


@pytest.mark.thorough
def test_what_a_refused_page_came_with_stays_out_of_the_next_play(page, network):
    network.heal()
    enter(page, Ada=3, Ben=3)
    unfold(page, "Location, notes")
    page.get_by_label("Notes").fill("Close")
    with page.expect_navigation():  # as if the script had not loaded
        page.locator("#play-form").evaluate("form => HTMLFormElement.prototype.submit.call(form)")
    expect(page.get_by_label("Notes")).to_have_value("Close")
    count(page, 1, 1).click()
    network.mode, network.only = "offline", is_saving
    save(page)
    expect(cards(page)).to_have_count(1)
    expect(page.get_by_label("Notes")).to_have_value("")
