import re

import pytest
from playwright.sync_api import expect

from tests.factories import PASSWORD


@pytest.fixture
def server(installation):
    """With no account yet."""
    with installation.serve() as running:
        yield running


@pytest.mark.parametrize("scripts", [True, pytest.param(False, marks=pytest.mark.thorough)])
def test_from_the_printed_link_to_the_first_club(open_page, server, scripts):
    page = open_page(java_script_enabled=scripts)
    page.goto(re.search(r"/setup/\S+", server.log.read_text())[0])
    page.get_by_label("Username").fill("olive")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    page.get_by_label("Name").fill("Crag")
    page.get_by_role("button", name="Create club").click()
    page.wait_for_url("**/c/crag/")
    expect(page.get_by_role("link", name="Log the first play")).to_be_visible()
