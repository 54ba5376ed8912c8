import os
import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.factories import PASSWORD

PHONE = {"width": 390, "height": 844}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def find_chromium():
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@pytest.fixture(scope="module")
def browser():
    if not (path := find_chromium()):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def server(installation):
    with installation.serve() as running:
        yield running


@pytest.fixture
def open_page(browser, server):
    """Opens phone-sized pages, and fails the test if a script on any of them breaks."""
    contexts, errors = [], []

    def open_one(**options):
        contexts.append(
            browser.new_context(**{"viewport": PHONE, "base_url": server.url, **options})
        )
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda note: "Security Policy" in note.text and errors.append(note.text))
        return page

    yield open_one
    for context in contexts:
        context.close()
    assert errors == []


def found_first_club(page, server):
    page.goto(re.search(r"/setup/\S+", server.log.read_text())[0])
    page.get_by_label("Username").fill("olive")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    page.get_by_label("Name").fill("Crag")
    page.get_by_label("Public").check()
    page.get_by_role("button", name="Create club").click()
    page.wait_for_url("**/c/crag/")


@pytest.fixture
def page(open_page, server):
    """A phone on which the first account and the public club Crag have just been made."""
    page = open_page()
    found_first_club(page, server)
    return page


def type_names(page, *names):
    for name in names:
        page.get_by_role("button", name="Type a name").click()
        page.keyboard.type(name)
