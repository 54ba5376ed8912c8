"""The pages that a member's phone keeps, and when it lets go of them."""

import shutil
import sys
import time
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import ROOT
from tests.browser.play_form import cards, enter, save
from tests.factories import PASSWORD

CLUB, FORM, API = "/c/crag/", "/c/crag/plays/new/", "/api/v1/clubs/crag/"
# Opening a cache that has just been deleted makes an empty one, which is no copy.
FILLED = """async () => {
  const names = await caches.keys();
  const held = await Promise.all(names.map(async (name) => (await caches.open(name)).keys()));
  return names.filter((_name, index) => held[index].length);
}"""
# All that the caches hold, as one text, or "" until exactly one copy is whole.
READ_COPY = """async () => {
  const names = await (FILLED)();
  if (names.length !== 1 || !(await caches.match("/offline/inventory/"))) return "";
  if (!navigator.serviceWorker.controller) return "";
  const replies = await (await caches.open(names[0])).matchAll();
  return (await Promise.all(replies.map((reply) => reply.text()))).join();
}""".replace("FILLED", FILLED)


def until(page, condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        page.wait_for_timeout(50)


def wait_for_copy(page, text="Crag"):
    until(page, lambda: text in page.evaluate(READ_COPY))


def wait_for_empty_copy(page):
    wait_for_copy(page, "Nothing is kept on this phone")


def has_no_cache(page):
    return page.evaluate(FILLED) == []


def write(page, server, method, path, body=None):
    """As the page's account, from somewhere else."""
    cookies = {cookie["name"]: cookie["value"] for cookie in page.context.cookies()}
    headers = {
        "Cookie": "; ".join(map("=".join, cookies.items())),
        "X-CSRFToken": cookies["csrftoken"],
    }
    reply = server.request(method, path, body, headers=headers)
    assert reply.status < 400, reply.body
    return reply


def log_play(page, server, winner="Ada", loser="Benedict"):
    players = [{"name": winner, "winner": True}, {"name": loser}]
    return write(page, server, "POST", f"{API}plays/", {"players": players}).json()


def heading(page, name):
    return page.get_by_role("heading", name=name)


def log_out(page):
    page.get_by_label("Menu").click()
    page.get_by_role("button", name="Log out").click()


def hold_a_refresh(page, network, server):
    """Until the worker is waiting for a new copy of the form."""
    log_play(page, server, "Cyril", "Ada")
    network.mode, network.only = "hold", lambda method, path: path == FORM
    network.requests.clear()
    page.goto(CLUB)
    until(page, lambda: ("GET", FORM) in network.requests)


@pytest.fixture
def kept(phone, server):
    """Olive's phone, with a copy in which Ada has beaten Benedict."""
    wait_for_copy(phone)  # or the first copy could hold the play, with a second still to come
    log_play(phone, server)
    phone.goto(f"{CLUB}plays/")
    wait_for_copy(phone, "Benedict")
    return phone


def test_with_no_signal_the_form_and_the_leaderboard_open(kept, network):
    devtools = kept.context.new_cdp_session(kept)
    devtools.send("Network.clearBrowserCache")  # so that every file must come from the copy
    network.mode, failed = "offline", []
    kept.on("requestfailed", lambda request: "/static/" in request.url and failed.append(request))

    kept.goto("/")
    kept.get_by_role("link", name="Leaderboard").click()
    expect(kept.locator("tbody tr").first).to_contain_text("Ada")
    expect(kept.get_by_text("Updated just now")).to_be_visible()
    for address in (FORM, f"{FORM}?rematch=1"):
        kept.goto(address)
        expect(kept.get_by_role("button", name="Benedict", exact=True)).to_be_visible()
        expect(kept.get_by_text("Offline copy")).to_be_visible()
    assert failed == []

    kept.goto(f"{CLUB}?sort=name")  # the copy is not what was asked for
    expect(heading(kept, "No connection")).to_be_visible()
    network.heal()
    expect(heading(kept, "Leaderboard")).to_be_visible()
    expect(kept.get_by_text("Offline copy")).to_have_count(0)

    network.mode = "offline"
    kept.goto(CLUB)
    for minutes, words in [(1, "1 minute ago"), (179, "2 hours ago"), (3 * 24 * 60, "3 days ago")]:
        kept.clock.set_fixed_time(datetime.now(UTC) + timedelta(minutes=minutes))
        kept.reload()
        expect(kept.get_by_text(f"Updated {words}")).to_be_visible()


@pytest.mark.thorough
def test_a_stall_or_a_missing_server_shows_the_copy_but_other_pages_are_waited_for(
    kept, network, server
):
    slow = kept.context.new_page()
    network.mode = "hold"
    slow.evaluate("url => { location = url }", f"{network.url}{CLUB}players/")
    kept.goto(CLUB)
    expect(kept.get_by_text("Offline copy")).to_be_visible()
    kept.wait_for_timeout(300)
    assert slow.url == "about:blank"
    network.heal()
    expect(heading(slow, "Players")).to_be_visible()

    server.kill()
    kept.goto(FORM)
    expect(kept.get_by_text("Offline copy")).to_be_visible()
    kept.goto(f"{CLUB}players/")
    expect(heading(kept, "No connection")).to_be_visible()
    for address in (API, f"{CLUB}export/csv/", f"{CLUB}leaderboard.csv", "/print/score-sheet/"):
        reply = kept.goto(address)
        assert (reply.status, reply.from_service_worker) == (502, False), address


@pytest.mark.thorough
def test_a_launch_on_a_slow_link_offers_the_copy_and_then_gets_through(kept, network):
    network.mode, network.only = "hold", lambda method, path: path == "/"
    kept.goto("/")
    expect(heading(kept, "Kept on this phone")).to_be_visible()
    kept.wait_for_timeout(6000)  # it has begun to reload, and the reload has stalled too
    network.release()
    expect(heading(kept, "Your clubs")).to_be_visible()


@pytest.mark.thorough
def test_a_refresh_replaces_names_and_leaves_no_copy_half_made(kept, network, server):
    benedict = server.get(f"{API}plays/").json()["results"][0]["players"][1]["player"]
    write(kept, server, "POST", f"{API}players/{benedict}/anonymise/")
    before = kept.evaluate(READ_COPY).count("Benedict")
    hold_a_refresh(kept, network, server)
    assert kept.evaluate(READ_COPY).count("Benedict") == before
    network.heal()
    wait_for_copy(kept, "Cyril")
    assert "Benedict" not in kept.evaluate(READ_COPY)

    log_play(kept, server, "Dorothy")
    kept.evaluate("document.dispatchEvent(new Event('topout:sent'))")
    wait_for_copy(kept, "Dorothy")


def test_logging_out_clears_the_copy_even_during_a_refresh(kept, network, server):
    hold_a_refresh(kept, network, server)
    network.only = lambda method, path: path == FORM or path.startswith("/offline/")
    log_out(kept)
    kept.wait_for_url(f"{network.url}/")
    until(kept, lambda: has_no_cache(kept))
    network.heal()
    wait_for_empty_copy(kept)
    assert "Benedict" not in kept.evaluate(READ_COPY)
    network.mode = "offline"
    kept.goto(FORM)
    expect(heading(kept, "No connection")).to_be_visible()


@pytest.mark.thorough
def test_logging_out_of_the_admin_clears_the_copy(kept, network):
    kept.goto("/admin/")
    network.mode, network.only = "offline", lambda method, path: path.startswith("/offline/")
    kept.get_by_role("button", name="Log out").click()
    kept.wait_for_url(f"{network.url}/")
    until(kept, lambda: has_no_cache(kept))


@pytest.mark.thorough
def test_a_copy_can_log_out_once_the_signal_is_back(kept, network):
    network.mode = "offline"
    kept.goto(CLUB)
    network.heal()
    log_out(kept)
    expect(kept.locator("main").get_by_role("link", name="Log in")).to_be_visible()


@pytest.mark.thorough
def test_another_account_clears_the_copy_before_its_own_arrives(kept, network):
    kept.goto("/login/")
    network.mode, network.only = "offline", lambda method, path: path.startswith("/offline/")
    kept.get_by_label("Username").fill("max")
    kept.get_by_label("Password").fill(PASSWORD)
    kept.get_by_role("button", name="Log in").click()
    kept.wait_for_url(f"{network.url}/")
    until(kept, lambda: has_no_cache(kept))
    network.heal()
    kept.goto(CLUB)
    wait_for_copy(kept, 'data-username="max"')


@pytest.mark.thorough
def test_losing_a_public_club_clears_its_copy_though_no_new_one_arrives(
    kept, network, server, installation
):
    write(kept, server, "POST", "/api/v1/clubs/", {"name": "Tor", "slug": "tor"})
    kept.goto("/c/tor/")
    wait_for_copy(kept, "/c/tor/plays/new/")
    assert "Benedict" in kept.evaluate(READ_COPY)

    installation.query("DELETE FROM clubs_membership WHERE club_id = 1")
    network.mode, network.only = "hold", lambda method, path: path.startswith("/c/tor/")
    kept.goto(CLUB)
    until(kept, lambda: has_no_cache(kept))
    network.heal()
    wait_for_copy(kept, "/c/tor/plays/new/")
    assert "crag" not in kept.evaluate(READ_COPY).lower()


def test_an_upgrade_swaps_pages_and_files_together_and_sends_what_waited(
    kept, network, server, installation, tmp_path
):
    def files_used():
        kept.context.new_cdp_session(kept).send("Network.clearBrowserCache")
        network.mode = "offline"
        kept.goto(FORM)
        expect(kept.get_by_role("button", name="Benedict", exact=True)).to_be_visible()
        style = "getComputedStyle(document.body).getPropertyValue('--release')"
        return kept.evaluate(f"[{style}, window.release ?? '']")

    release = tmp_path / "release"
    for folder in ("games", "templates", "tracker"):
        shutil.copytree(ROOT / folder, release / folder)
    for name, line in {
        "topout.css": "body { --release: 2 }",
        "js/dom.js": "window.release = '2'",
    }.items():
        with (release / "tracker/site/static/topout" / name).open("a") as file:
            file.write(line)
    installation.command = [sys.executable, shutil.copy(ROOT / "manage.py", release)]
    server.kill()
    with installation.serve() as upgraded:
        network.server_port = upgraded.port
        network.mode, network.only = "offline", lambda method, path: path == FORM
        network.requests.clear()
        kept.goto(CLUB)
        until(kept, lambda: ("GET", FORM) in network.requests)
        network.only = None
        assert files_used() == ["", ""]
        enter(kept, Benedict=3, Ada=1)
        save(kept)
        expect(cards(kept, "waiting")).to_have_count(1)

        network.heal()
        kept.goto(CLUB)
        wait_for_copy(kept, "--release")
        wait_for_copy(kept, "1–1")  # the play has arrived, and no refresh is still under way
        network.heal()
        assert len(upgraded.get(f"{API}plays/").json()["results"]) == 2
        assert files_used() == ["2", "2"]


def test_strangers_and_plain_http_get_no_worker(open_page, network):
    for user, origin in [(None, network.url), ("olive", network.plain_url)]:
        page = open_page(user, origin)
        page.goto(CLUB, wait_until="networkidle")
        expect(heading(page, "Leaderboard")).to_be_visible()
    assert ("GET", "/service-worker.js") not in network.requests


def test_a_members_first_visit_is_installable_and_under_150_kb(open_page, network, server, page):
    for number in range(25):
        log_play(page, server, f"Player {number}")
    phone = open_page("olive", network.url)
    phone.goto(CLUB)
    wait_for_copy(phone)
    devtools = phone.context.new_cdp_session(phone)
    problems = devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {problem["errorId"] for problem in problems} <= {"in-incognito"}
    icons = server.get("/manifest.webmanifest").json()["icons"]
    phone.evaluate("icons => Promise.all(icons.map(({ src }) => fetch(src)))", icons)
    network.heal()
    print(f"First visit: {network.bytes_sent:,} bytes in {len(network.requests)} requests")
    assert network.bytes_sent < 150_000
