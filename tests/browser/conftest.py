import json
import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.network import PLAIN_HOST, Network

PHONE = {"width": 390, "height": 844}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
LOCAL = ["--no-proxy-server", f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1"]
NO_GPU = ["--disable-gpu", "--disable-software-rasterizer"]  # an emulated one is slower than none
ROOT = Path(__file__).parents[2]

expect.set_options(timeout=30_000)  # CI's machine is busy


def find_chromium(preferred="chromium-headless-shell"):
    """The headless shell is twice as quick, but keeps no page in memory for Back."""
    names = [os.environ.get("CHROMIUM", preferred), "chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@pytest.fixture(scope="package")
def browser():
    """Not for the session: Django refuses queries while Playwright's event loop runs."""
    if not (path := find_chromium()):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET + LOCAL + NO_GPU)


@pytest.fixture(scope="session")
def founded(install, made_once):
    """A data folder to copy, sessions and tokens: olive owns public Crag, and max is a member."""

    def with_crag(folder):
        output = install(folder).run("shell", "--command", "import tests.browser.founding")
        (folder / "secrets.json").write_text(output.splitlines()[-1])

    folder = made_once(with_crag)
    return folder / "data", *json.loads((folder / "secrets.json").read_text())


@pytest.fixture
def server(installation, founded):
    shutil.copytree(founded[0], installation.data)
    with installation.serve() as running:
        yield running


@pytest.fixture(scope="session")
def shared_server(install, founded):
    """For tests that each have a club or a game of their own, and so need no fresh start."""
    installation = install()
    shutil.copytree(founded[0], installation.data)
    with installation.serve() as running:
        running.installation, running.tokens = installation, founded[2]
        yield running


@pytest.fixture
def network(server):
    with Network(server.port) as running:
        yield running


@pytest.fixture
def open_page(browser, server, founded, request):
    """Opens phone-sized pages, and fails the test if a script on any of them breaks.

    `open_page(user="olive")` is logged in. `base_url=network.url` goes through the bad network,
    and `base_url=network.plain_url` does so as plain http, with no service worker. Only a
    test that uses `network` has one at all, since making an offline copy takes a second.
    """
    workers = "allow" if "network" in request.fixturenames else "block"
    sessions = founded[1]
    contexts, errors = [], []

    def watch(page):
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda note: "Security Policy" in note.text and errors.append(note.text))

    def open_one(user=None, base_url=server.url, **options):
        options = {"viewport": PHONE, "base_url": base_url, "service_workers": workers, **options}
        context = browser.new_context(**options)
        contexts.append(context)
        context.on("page", watch)
        context.set_default_timeout(30_000)
        if user:
            context.add_cookies([{"name": "sessionid", "value": sessions[user], "url": base_url}])
        return context.new_page()

    yield open_one
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def page(open_page):
    """Olive's phone, at her club's leaderboard."""
    page = open_page("olive")
    page.goto("/c/crag/")
    return page


@pytest.fixture
def phone(network, open_page):
    """The same, on the far side of `network`."""
    page = open_page("olive", network.url)
    page.goto("/c/crag/")
    return page


def type_names(page, *names):
    for name in names:
        page.get_by_role("button", name="Type a name").click()
        page.keyboard.type(name)
