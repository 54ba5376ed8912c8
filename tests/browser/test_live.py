"""The live table in a browser: every tap is applied, visibly waiting or visibly refused."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import live_table
from tests.browser.live_table import (
    Game,
    at_rest,
    button,
    centre,
    claim,
    is_table_traffic,
    roll,
)
from tests.factories import PASSWORD

server = live_table.server

TWINS = ["Alexandra Smith-Jones 1", "Alexandra Smith-Jones 2", {"guest": True}, {"guest": True}]
# What iOS 15.0 lacks, and Chromium has.
OLD_SAFARI = """
  for (const name of ["structuredClone", "HTMLDialogElement"]) delete window[name];
  delete AbortSignal.timeout;
  delete Array.prototype.at;
  delete Array.prototype.findLast;
  delete Object.hasOwn;
  delete HTMLFormElement.prototype.requestSubmit;
  delete SubmitEvent.prototype.submitter;
  window.FormData = class extends FormData { constructor(form) { super(form); } };
"""


@pytest.fixture
def phone(network, open_page):
    """On plain http, where a browser has least to work with."""
    network.only = is_table_traffic
    page = open_page("olive", network.plain_url)
    page.add_init_script(OLD_SAFARI)
    return page


def notices(page):
    return page.locator("#notices")


def tray(page):
    return page.locator(".tray")


def sit(page, *others):
    page.get_by_text("Options").click()
    for name in others:
        page.get_by_role("checkbox", name=name).uncheck()
    button(page, "Set the seats").click()
    expect(page.locator("summary .hint")).to_contain_text("This phone plays")


def test_real_dice_by_tap_and_by_key_with_a_follower(server, phone, network, open_page):
    game, follower, loads = Game(server), open_page(), []
    for page in (phone, follower):
        page.goto(game.page)
    phone.on("load", loads.append)
    roll(phone, "5346")
    phone.get_by_role("button", name="7 + 11").click()
    expect(follower.locator(".news")).to_contain_text("Ada climbed 7 + 11")
    # Keys may run ahead of the server for a second, which a busy machine would overstay.
    phone.evaluate("() => { const now = Date.now(); Date.now = () => now; }")
    network.mode = "hold"
    phone.keyboard.type("00" + "1111\n" + "5342\n3" + "00")
    expect(notices(phone)).to_contain_text(re.compile("Ada stops.*Enter, 3, Stop(?!,)"))
    network.mode = "ok"
    network.release()
    expect(phone.locator(".news")).to_contain_text("Ben stopped")
    expect(notices(phone)).not_to_contain_text("Not applied")
    button(phone, "Undo").click()
    expect(phone.get_by_role("heading", name="Ben: roll or stop?")).to_be_visible()
    assert loads == []


def test_no_key_counts_after_a_lost_one_until_escape(server, phone, network):
    game = Game(server)
    phone.goto(game.page)
    network.mode = "offline"
    phone.keyboard.type("3434\n2")
    expect(notices(phone)).to_contain_text("Not applied: 2")
    expect(notices(phone)).to_contain_text("Keys are paused")
    network.heal()
    expect(phone.locator("[data-tap=move]")).to_have_count(2)
    phone.evaluate("() => { const later = Date.now() + 60_000; Date.now = () => later; }")
    phone.keyboard.type("0" + "1111\n0")  # Ben's first die would pick Ada's move
    expect(notices(phone)).to_contain_text("Not applied: 2, Stop, 1, 1, 1, 1, Enter, Stop")
    phone.keyboard.press("Escape")
    phone.keyboard.type("2")
    expect(phone.locator(".news")).to_contain_text("Ada climbed 7 + 7")
    expect(notices(phone)).to_be_empty()
    assert game.log == [["roll", [3, 4, 3, 4]], ["move", [7, 7]]]


def test_a_mistyped_roll_pauses_the_keys_and_empties_the_tray(server, phone):
    game = Game(server)
    game.climb("5342", 7, 7)
    phone.goto(game.page)
    for keys, listed in {
        "66660": "6, 6, 6, 6, Ada stops These dice were typed without Enter.",
        "125\n10": "1, 2, 5, Enter, 1, Stop A roll is four dice.",
        "13456\n": "1, 3, 4, 5, 6, Enter That is not",
        "12734\n": "1, 2, 7, 3, 4, Enter That is not",
    }.items():
        phone.keyboard.type(keys)
        expect(notices(phone)).to_contain_text(f"Not applied: {listed}")
        expect(tray(phone)).to_have_text("")
        phone.keyboard.press("Escape")
    phone.keyboard.type("\n0")  # an Enter with no dice loses nothing
    expect(phone.locator(".news")).to_contain_text("Ada stopped")
    assert game.log[2:] == [["stop"]]


def test_the_next_stop_is_listed_while_the_one_before_waits(server, phone, network):
    game = Game(server)
    game.climb("5342", 7, 7)
    phone.goto(game.page)
    network.mode = "offline"
    phone.keyboard.type("0")
    expect(notices(phone)).to_contain_text(re.compile("Waiting: Ada stops.*needs the server"))
    phone.keyboard.type("1111\n0")
    expect(notices(phone)).to_contain_text("Not applied: 1, 1, 1, 1, Enter, Stop")


def test_claims_queue_offline_through_a_reload_and_all_arrive(server, phone, network):
    game = Game(server, "claims")
    phone.goto(game.page)
    network.mode = "offline"
    claim(phone, "Ben", 2)
    claim(phone, "Ada", 6, 7)
    phone.get_by_role("radio", name="Ada").check()
    phone.locator("[data-column='8'] .summit").click(force=True)
    phone.reload()
    expect(notices(phone)).to_contain_text("Waiting: Ben claims 2; Ada claims 6, 7")
    expect(button(phone, "Undo")).to_be_disabled()
    button(phone, "Claim").click()
    game.send("claim", seat=1, columns=[12])
    network.heal()
    expect(phone.get_by_role("heading", name="Ada wins!")).to_be_visible()
    assert game.log[1:] == [["claim", 1, [2]], ["claim", 0, [6, 7]], ["claim", 0, [8]]]


def test_a_refused_claim_is_named_and_holds_up_no_other(server, phone, network):
    game = Game(server, "claims")
    phone.goto(game.page)
    network.mode = "offline"
    claim(phone, "Ben", 7)
    claim(phone, "Ben", 8)
    game.send("claim", seat=0, columns=[7])
    network.heal()
    expect(phone.locator(".news")).to_contain_text("Ben claimed 8")
    phone.reload()
    expect(notices(phone)).to_contain_text("Not applied: Ben claims 7 Column 7 is already claimed.")
    button(phone, "OK").click()
    expect(notices(phone)).to_be_empty()


def test_a_stop_offline_locks_the_dice_until_it_has_arrived(server, phone, network):
    game = Game(server)
    game.climb("5342", 7, 7)
    phone.goto(game.page)
    network.mode = "offline"
    button(phone, "Stop").click()
    expect(notices(phone)).to_contain_text(re.compile("Waiting: Ada stops.*needs the server"))
    phone.keyboard.type("11")
    expect(notices(phone)).to_contain_text("Not applied: 1, 1")
    phone.reload()
    expect(phone.locator("#die-1")).to_be_disabled()
    network.heal()
    roll(phone, "1111")
    expect(phone.locator(".news")).to_contain_text("Ben climbed 2 + 2")
    assert [event[0] for event in game.log[2:]] == ["stop", "roll", "move"]


@pytest.mark.parametrize("fault", ["hold", "lose replies"])
def test_a_roll_without_an_answer_shows_and_counts_once(server, phone, network, fault):
    game = Game(server)
    phone.goto(game.page)
    network.mode = fault
    roll(phone, "3333")
    expect(notices(phone)).to_contain_text("Waiting: Ada rolls 3 3 3 3")
    expect(phone.locator("#die-3")).to_be_disabled()
    network.heal()
    expect(phone.locator(".news")).to_contain_text("Ada climbed 6 + 6")
    expect(notices(phone)).to_be_empty()
    assert game.log == [["roll", [3, 3, 3, 3]], ["move", [6, 6]]]


def test_dice_entered_ahead_of_a_bust_do_not_become_the_next_players(server, phone):
    game = Game(server)
    game.climb("1112", 2, 3)
    game.climb("2222", 4, 4)
    phone.goto(game.page)
    phone.keyboard.type("6666")
    # In one go, so that the answer cannot come in between.
    phone.evaluate("""() => {
      for (const key of ["Enter", "1", "2", "0"]) {
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
      }
    }""")
    expect(phone.locator(".news")).to_contain_text("Bust!")
    expect(notices(phone)).to_contain_text("Not applied: 1, 2, Ada stops")
    expect(tray(phone)).to_have_text("")


@pytest.mark.thorough
def test_half_a_roll_outlasts_reload_and_back_but_not_the_turn(server, phone, network):
    game = Game(server)
    phone.goto(game.page)
    game.climb("5342", 7, 7)
    expect(button(phone, "Stop")).to_be_enabled()
    roll(phone, "163")
    button(phone, "Erase").click()
    network.mode = "offline"
    phone.goto("/c/crag/plays/")
    phone.go_back()
    expect(phone.locator(".news")).to_contain_text("Ada climbed 7 + 7")
    expect(tray(phone)).to_have_text("1 6")
    network.heal()
    phone.reload()
    expect(tray(phone)).to_have_text("1 6")
    game.send("stop")
    expect(notices(phone)).to_contain_text("Not applied: 1, 6")
    expect(tray(phone)).to_have_text("")


def test_a_tap_waits_for_the_login(server, phone):
    game = Game(server, "claims")
    phone.goto(game.page)
    phone.context.clear_cookies(name="sessionid")
    claim(phone, "Ben", 2)
    expect(notices(phone)).to_contain_text(re.compile("Waiting: Ben claims 2.*logged out"))
    notices(phone).get_by_role("link", name="Log in").click()
    phone.get_by_label("Username").fill("olive")
    phone.get_by_label("Password").fill(PASSWORD)
    phone.keyboard.press("Enter")
    expect(phone.locator(".news")).to_contain_text("Ben claimed 2")
    assert game.log == [["claim", 1, [2]]]


def test_a_double_tap_never_acts_on_the_next_screen(server, phone):
    game = Game(server, "app")
    phone.goto(game.page)
    at_rest(phone)
    phone.mouse.dblclick(*centre(phone.locator("#roll")), delay=60)
    expect(notices(phone)).to_contain_text("A double tap counts once.")
    at_rest(phone)
    assert [event[0] for event in game.log].count("roll") == 1

    game = Game(server)
    phone.goto(game.page)
    roll(phone, "111")
    phone.mouse.dblclick(*centre(phone.locator("#die-1")), delay=60)
    expect(phone.locator(".news")).to_contain_text("Ada climbed 2 + 2")
    expect(tray(phone)).to_have_text("")


def test_a_late_reply_shows_no_older_scene(server, phone):
    game, late = Game(server, "claims"), []
    phone.goto(game.page)
    at_rest(phone)
    with phone.expect_request("**/scene/"):
        phone.route("**/scene/", lambda route: late.append(route))
    game.send("claim", seat=0, columns=[7])
    phone.wait_for_timeout(50)
    older = server.get(f"{game.page}scene/").body.decode() + '<i id="game-options"></i>'
    claim(phone, "Ben", 2)
    expect(phone.locator(".news")).to_contain_text("Ben claimed 2")
    late[0].fulfill(body=older, content_type="text/html")
    phone.wait_for_timeout(200)
    assert "Ben claimed 2" in phone.locator(".news").inner_text()


@pytest.mark.thorough
def test_two_phones_play_their_own_seats_and_follow_a_rematch_with_the_tv(server, open_page):
    game = Game(server, "claims")
    ada, ben, tv = open_page("olive"), open_page("max"), open_page("max")
    for page, other in [(ada, "Ben"), (ben, "Ada")]:
        page.goto(game.page)
        sit(page, other)
    tv.goto(f"{game.page}?watch")
    expect(ben.get_by_role("radio", name="Ada")).to_be_disabled()
    claim(ada, "Ada", 6, 7, 8)
    expect(ben.get_by_role("heading", name="Ada wins!")).to_be_visible()
    expect(button(ben, "Undo")).to_be_disabled()

    ada.get_by_role("link", name="Rematch").click()
    ada.get_by_label("Real dice").check()
    button(ada, "Start the game").click()
    expect(ada.get_by_text("It is Ben’s turn.")).to_be_visible()
    ada.wait_for_load_state()  # the text is there before the script that takes keys
    ada.keyboard.type("1")
    expect(notices(ada)).to_contain_text("Not applied: 1")
    expect(tv).to_have_url(f"{ada.url}?watch")
    roll(ben, "1111")
    expect(tv.locator(".news")).to_contain_text("Ben climbed 2 + 2")

    ben.go_back()
    ada.goto(game.page)
    for page in (ben, ada):
        expect(page.get_by_role("link", name="Go to the rematch")).to_be_visible()
    ben.wait_for_timeout(300)
    assert ben.url == ada.url == server.url + game.page


def test_an_open_table_shows_a_correction_and_refuses_the_undo(server, phone, network):
    game = Game(server, "claims")
    play = game.send("claim", seat=0, columns=[6, 7, 8])["play"]
    phone.goto(game.page)
    network.mode = "offline"
    button(phone, "Undo").click()
    game.ask("PATCH", f"/plays/{play}/", players=[{"name": "Ben", "winner": True}, {"name": "Ada"}])
    network.heal()
    expect(notices(phone)).to_contain_text("Not applied: Undo The result was corrected by hand")
    expect(phone.get_by_role("heading", name="Ben wins!")).to_be_visible()


def test_it_works_without_scripts(server, open_page):
    game, page = Game(server), open_page("olive", java_script_enabled=False)
    page.goto(game.page)
    page.get_by_role("textbox", name="The four dice").fill("5342")
    button(page, "Enter").click()
    page.get_by_role("button", name="7 + 7").click()
    sit(page, "Ben")
    button(page, "Stop").click()
    expect(page.get_by_text("It is Ben’s turn.")).to_be_visible()
    page.get_by_text("Options").click()
    page.get_by_role("link", name="Abandon").click()
    assert game.state["status"] == "playing"
    button(page, "Abandon the game").click()
    expect(page.get_by_text("The game was abandoned.")).to_be_visible()


def test_a_film_keeps_the_screen_awake_on_plain_http(server, phone):
    phone.goto(Game(server).page)
    assert not phone.evaluate("'wakeLock' in navigator")
    roll(phone, "1")
    expect(phone.locator("video")).not_to_have_js_property("currentTime", 0)
    expect(phone.locator("video")).to_have_js_property("paused", False)


@pytest.mark.thorough
def test_small_phones_show_every_control_and_tell_the_names_apart(server, open_page):
    games = [Game(server, mode, TWINS) for mode in ("table", "app", "claims", "table")]
    games[0].climb("5342", 7, 7)
    games[3].climb("1166", 2, 12)
    assert len(games[3].send("roll", dice=[1, 2, 3, 5])["moves"]) == 6
    page = open_page("olive")
    for game in games:
        page.goto(game.page)
        expect(page.locator(".variant")).to_contain_text("Standard")
        for width in (375, 320):
            page.set_viewport_size({"width": width, "height": 553})
            assert page.evaluate("document.documentElement.scrollWidth") == width
            boxes = page.locator("#scene :is(button, .key):visible").evaluate_all(
                "all => all.map((one) => one.getBoundingClientRect().toJSON())"
            )
            assert max(box["bottom"] for box in boxes) <= 553
            assert min(min(box["width"], box["height"]) for box in boxes) >= 44
        ends = page.locator(".contenders .short-name > :last-child")
        expect(ends).to_have_text(["1", "2", "1", "2"])
        assert ends.evaluate_all("all => all.every((end) => end.scrollWidth <= end.clientWidth)")


def test_a_tv_is_filled(server, open_page):
    tv = open_page(viewport={"width": 1920, "height": 1080})
    tv.goto(Game(server, players=TWINS).page)
    scene, board = (tv.locator(part).bounding_box() for part in ("#scene", ".board .sign"))
    assert (scene["width"] > 1750, board["height"] > 880) == (True, True)
    assert scene["y"] + scene["height"] <= 1080
    assert tv.locator(".contenders b").first.bounding_box()["height"] > 60
