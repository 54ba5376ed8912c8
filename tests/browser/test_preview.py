from playwright.sync_api import expect

ROWS = "Date\tWinner\tLoser\tPts\n2025-03-14\tIvy\tRaj\t2\n2025-03-21\tRaj\tChum\t0"


def test_a_pasted_sheet_is_answered_corrected_and_imported_as_shown(page, server):
    page.goto("/c/crag/import/")
    page.get_by_text("Or paste rows").click()
    page.get_by_label("Rows, with their headings").fill(ROWS)
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("link", name="Loser’s count").click()
    plays, confirm = page.locator(".sheet-plays"), page.get_by_role("button", name="Import")
    expect(plays).to_contain_text("Chum 0")

    page.get_by_text("Say who a name is").click()
    page.route("**/import/preview/**", lambda route: route.abort())
    page.get_by_label("Chum").select_option(label="A guest")
    expect(page.get_by_text("preview is out of date")).to_be_visible()
    expect(confirm).to_be_disabled()
    page.unroute("**/import/preview/**")
    page.get_by_role("button", name="Update", exact=True).click()
    expect(plays).to_contain_text("Chum (guest) 0")

    page.reload()
    expect(plays).to_contain_text("Chum (guest) 0")
    confirm.click()
    expect(page.get_by_text("2 plays imported")).to_be_visible()
    board = server.get("/api/v1/clubs/crag/leaderboard/").json()["results"]
    assert sorted(row["name"] for row in board) == ["Ivy", "Raj"]
