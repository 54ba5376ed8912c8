"""Careless people on a bad network, in each live mode. What is stored is what the screens claimed.

A seed fixes the people's choices, but not the timing.
"""

import json
from pathlib import Path
from random import Random

import pytest
from playwright.sync_api import expect

from games.events import ClaimsOnly
from games.logbook import Logbook, read_entry
from games.position import Phase, Position
from games.turns import apply
from games.variants import STANDARD
from tests.browser import live_table
from tests.browser.careless import seeds
from tests.browser.live_table import Game, at_rest, is_table_traffic
from tests.browser.table_oracle import Frame, promised, stored

server = live_table.server

NAMES = ["Ada", "Ben", "Cy", "Dee"]
STEPS = 25
WITNESS = Path(__file__).with_name("table_witness.js")
# Where a finger may land, by the kind of control. Those that are only locked get tapped too.
TARGETS = """() => {
  const centres = (selector) => [...document.querySelectorAll(`#scene ${selector}:enabled`)]
    .map((control) => control.getBoundingClientRect())
    .map(({ x, y, width, height }) => [x + width / 2, y + height / 2]);
  const kinds = {
    die: "[data-die]", erase: "#erase", roll: "#roll", move: "[data-tap=move]", stop: "#stop",
    seat: "[type=radio]", column: "[type=checkbox]", claim: "#claim", undo: "#undo",
    ok: "[data-dismiss]",
  };
  return Object.fromEntries(Object.entries(kinds).map(([kind, one]) => [kind, centres(one)]));
}"""
# Runs of taps that someone means to make, and how often.
INTENTIONS = {
    ("die",) * 4: 8,
    ("die",) * 6: 2,
    ("die", "die"): 1,
    ("die", "erase", "die"): 1,
    ("roll",): 8,
    ("move",): 8,
    ("stop",): 3,
    ("stop", "die", "die"): 1,
    ("seat", "column", "claim"): 6,
    ("column", "seat", "seat", "column", "claim"): 2,
    ("seat", "column"): 2,
    ("undo",): 2,
    ("ok",): 2,
}


class Person:
    def __init__(self, page, game, random):
        self.page, self.random, self.frames = page, random, []
        page.add_init_script(path=WITNESS)
        page.on("console", self.note)
        page.goto(game.page)
        self.wait_for_table()

    def note(self, message):
        if message.text.startswith("witness "):
            self.frames.append(Frame(**json.loads(message.text.removeprefix("witness "))))

    def wait_for_table(self):
        expect(self.page.locator("#announcement")).not_to_be_empty()

    def play(self):
        targets = self.page.evaluate(TARGETS)
        possible = {run: weight for run, weight in INTENTIONS.items() if targets[run[0]]}
        if not possible:
            return
        (run,) = self.random.choices(list(possible), list(possible.values()))
        for kind in run:
            if targets[kind]:
                double = self.random.random() < 0.12
                self.page.mouse.click(*self.random.choice(targets[kind]), click_count=1 + double)

    def reload(self):
        self.page.reload()
        self.wait_for_table()

    def leave_and_go_back(self):
        self.page.goto("/rules/")
        self.page.go_back()
        self.wait_for_table()


def play_carelessly(people, network, random):
    for _step in range(STEPS):
        (person,) = random.choices(people, [4, 1])
        chance = random.random()
        if chance < 0.05:
            person.reload()
        elif chance < 0.09:
            person.leave_and_go_back()
        elif chance < 0.2:
            network.mode = random.choice(["offline", "hold", "lose replies"])
        elif network.mode != "ok" and chance < 0.5:
            network.mode = "ok"
            network.release()
        person.play()
        person.page.wait_for_timeout(random.choice([0, 0, 50, 150, 400]))


def empty_book(mode, players):
    opening = Position.opening(STANDARD, players)
    return Logbook(apply(opening, ClaimsOnly()) if mode == "claims" else opening, mode == "app")


@pytest.mark.parametrize("mode", ["table", "app", "claims"])
@pytest.mark.parametrize("seed", seeds("1"))
def test_what_is_stored_is_what_the_screens_claimed(server, network, open_page, mode, seed):
    random = Random(f"{mode} {seed}")
    names = NAMES[: 4 if mode == "claims" else random.randint(2, 4)]
    game = Game(server, mode, names)
    network.only = is_table_traffic
    # The second phone has a good connection, so the game moves on behind the first one's back.
    addresses = {"olive": random.choice([network.url, network.plain_url]), "max": server.url}
    people = {user: Person(open_page(user, url), game, random) for user, url in addresses.items()}

    play_carelessly(list(people.values()), network, random)
    network.heal()
    for person in people.values():
        at_rest(person.page)

    events = [(user, read_entry(content)) for user, content in game.events()]
    taps, book = stored(empty_book(mode, len(names)), names, events, mode == "app")
    end = book.position
    for user, person in people.items():
        expect(person.page.locator("#scene")).to_have_attribute(
            "data-version", str(len(events) + 1)
        )
        assert promised(person.frames) == taps.get(user, [])
        last = person.frames[-1]
        assert last.scores == [f"{len(end.columns_of(seat))}/3" for seat in range(len(names))]
        assert last.mover == ("" if end.phase is Phase.CLAIM else names[end.seat])
    assert game.state["winner"] == (names[end.seat] if end.phase is Phase.OVER else None)
