"""A live game as the browser tests reach it: through a phone, and past it in the database."""

import json

import pytest
from playwright.sync_api import expect

API = "/api/v1/clubs/crag"
DOUBLE_TAP_MS = 350


@pytest.fixture
def server(shared_server):
    return shared_server


class Game:
    """Started and moved on through the API, as if by someone else."""

    def __init__(self, server, mode="table", players=("Ada", "Ben"), **options):
        self.server = server
        self.id = self.ask("POST", "/live/", players=players, mode=mode, **options)["id"]
        self.page = f"/c/crag/live/{self.id}/"

    def ask(self, method, path, **body):
        reply = self.server.request(method, API + path, body or None, self.server.tokens["max"])
        assert reply.status < 300, reply.body
        return reply.json() if reply.body else None

    @property
    def state(self):
        return self.ask("GET", f"/live/{self.id}/")

    def send(self, type, **fields):
        event = {"type": type, "version": self.state["version"], **fields}
        return self.ask("POST", f"/live/{self.id}/events/", **event)

    def climb(self, dice, *columns):
        self.send("roll", dice=[int(face) for face in dice])
        return self.send("move", columns=columns)

    def events(self):
        """Each with the name of the account that entered it."""
        rows = self.server.installation.query(
            "SELECT username, content FROM live_liveevent JOIN auth_user ON user_id = auth_user.id"
            f" WHERE game_id = {self.id} ORDER BY number"
        )
        return [(user, json.loads(content)) for user, content in rows]

    @property
    def log(self):
        return [list(event.values()) for _user, event in self.events()]


def is_table_traffic(method, path):
    """For `Network.only`: pages still load, while taps and scenes meet the fault."""
    return "/tap/" in path or "/scene/" in path


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def roll(page, dice):
    for face in dice:
        page.locator(f"#die-{face}").click()


def claim(page, name, *columns):
    page.get_by_role("radio", name=name).check()
    for column in columns:
        page.get_by_role("checkbox", name=str(column), exact=True).check()
    button(page, "Claim").click()


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def tap_regardless(page, locator):
    """As a finger does, which waits for no control to be ready."""
    page.mouse.click(*centre(locator))


def at_rest(page):
    """Wait until nothing waits and no double tap can follow."""
    expect(page.locator(".table-notice:is(.sending, .waiting, .link)")).to_have_count(0)
    expect(page.locator(".shield")).to_be_hidden()
