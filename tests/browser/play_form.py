"""The logging form as the browser tests reach it, each test in a club of its own."""

import re

import pytest
from playwright.sync_api import expect

from tests.factories import PASSWORD


@pytest.fixture
def server(shared_server):
    return shared_server


class Club:
    """A private club of olive's, with max as a member, reached through the API."""

    def __init__(self, server, *names):
        self.server = server
        self.slug = f"club-{server.installation.query('SELECT count(*) FROM clubs_club')[0][0]}"
        self._api = "/api/v1/clubs"
        self.ask("POST", "/", slug=self.slug, name="The Cellar")
        self._api += f"/{self.slug}"
        server.installation.query(
            "INSERT INTO clubs_membership (club_id, user_id, role) SELECT c.id, u.id, 'member'"
            f" FROM clubs_club c, auth_user u WHERE slug = '{self.slug}' AND username = 'max'"
            " RETURNING id"
        )
        self.ids = {name: self.ask("POST", "/players/", name=name)["id"] for name in names}
        self.home, self.form = f"/c/{self.slug}/", f"/c/{self.slug}/plays/new/"

    def ask(self, method, path, by="olive", **body):
        reply = self.server.request(method, self._api + path, body or None, self.server.tokens[by])
        assert reply.status < 300, reply.body
        return reply.json() if reply.body else None

    def log(self, winner, *others, by="max", **fields):
        seats = [{"name": winner, "winner": True}, *({"name": name} for name in others)]
        return self.ask("POST", "/plays/", by, players=seats, **fields)

    @property
    def plays(self):
        """In the order in which they arrived."""
        return sorted(self.ask("GET", "/plays/")["results"], key=lambda play: play["id"])

    @property
    def results(self):
        return [{s["name"]: s["columns_claimed"] for s in play["players"]} for play in self.plays]


def is_saving(method, path):
    """For `Network.only`: pages still load, while plays meet the fault."""
    return method == "POST" and "/preview/" not in path


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def chip(page, name):
    return page.get_by_label("Players", exact=True).get_by_role("button", name=name, exact=True)


def count(page, seat, number):
    return page.locator(f"[name=seat{seat}-columns_claimed][value='{number}']")


def column(page, seat, number):
    page.locator(f"[data-painter=seat{seat}]").click()
    page.locator(f"[name=seat{seat}-columns][value='{number}']").click()


def unfold(page, summary):
    if not page.locator("details[open] > summary", has_text=summary).count():
        page.locator("summary", has_text=summary).click()


def enter(page, **counts):
    for seat, (name, number) in enumerate(counts.items()):
        chip(page, name).click()
        count(page, seat, number).click()


def save(page, name="Save"):
    button(page, name).click()
    expect(page.locator("#play-form[aria-busy=true]")).to_have_count(0, timeout=15_000)


def cards(page, standing=""):
    return page.locator(f"#waiting li[data-standing='{standing}']" if standing else "#waiting li")


def log_in(page, username):
    page.wait_for_url(re.compile("/login/"))
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(PASSWORD)
    button(page, "Log in").click()


_READ_FORM = """() => {
  const value = (name) => document.querySelector(`[name=${name}]`).value;
  const ticked = (name) =>
    [...document.querySelectorAll(`[name=${name}]:checked`)].map((box) => box.value);
  const seats = [...document.querySelectorAll("[data-seat]:not([hidden])")].map((card) => {
    const seat = card.dataset.seat, [count] = ticked(`${seat}-columns_claimed`);
    return {
      name: card.querySelector(".name-box span").textContent,
      guest: !card.querySelector("[data-if-guest]").hidden,
      winner: ticked(`${seat}-winner`).length > 0,
      columns_claimed: count ? Number(count) : null,
      columns: ticked(`${seat}-columns`).map(Number),
      turn_order: card.querySelector("[data-started][aria-pressed=true]") ? 1 : null,
    };
  });
  return { played_on: value("played_on"), notes: value("notes"), players: seats };
}"""


def on_screen(page):
    """The form as a person reads it, in the API's words."""
    expect(page.locator("#play-form.ready")).to_be_visible()
    return page.evaluate(_READ_FORM)
