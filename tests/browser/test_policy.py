"""The policy breaks nothing. `open_page` fails a test on any violation."""

import pytest
from playwright.sync_api import expect

ADMIN_PAGES = ["", "plays/play/", "plays/play/add/", "clubs/club/1/change/", "auth/user/1/change/"]


@pytest.mark.thorough
def test_the_admin_and_the_api_docs_work_under_the_policy(page):
    for path in ADMIN_PAGES:
        assert page.goto(f"/admin/{path}").status == 200
    page.goto("/api/docs/#/clubs/clubs_list")
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"crag"')
