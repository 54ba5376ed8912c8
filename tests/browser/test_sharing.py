import pytest
from playwright.sync_api import expect

SHARE_SHEET = """
navigator.canShare = () => true;
navigator.share = async ({ files: [file] }) => {
  if (window.refusal) throw new DOMException("", window.refusal);
  const picture = await createImageBitmap(file);
  window.shared = [file.name, file.type, picture.width];
};
"""


@pytest.mark.thorough
def test_a_picture_is_shared_where_a_phone_can_and_saved_anywhere(open_page, network):
    page = open_page("olive")
    page.add_init_script(SHARE_SHEET)  # headless Chromium has none
    page.goto("/c/crag/share/")
    share, status = page.get_by_role("button", name="Share"), page.locator(".sharing [role=status]")
    share.click()
    expect(status).to_have_text("Shared.", use_inner_text=True)
    assert page.evaluate("shared") == ["crag-leaderboard.png", "image/png", 1200]
    for refusal, said in [("AbortError", ""), ("NotAllowedError", "This browser could not share")]:
        page.evaluate("name => { window.refusal = name }", refusal)
        share.click()
        assert status.inner_text().partition(" the picture")[0] == said

    for scripts in (True, False):
        page = open_page("olive", network.plain_url, java_script_enabled=scripts)
        page.goto("/c/crag/share/")
        expect(page.get_by_role("button", name="Share")).to_be_hidden()
        with page.expect_download() as saving:
            page.get_by_role("link", name="Save the picture").click()
        assert saving.value.suggested_filename == "crag-leaderboard.png"
        assert saving.value.path().read_bytes().startswith(b"\x89PNG")
