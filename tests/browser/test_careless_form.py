"""A careless person logs plays on a bad network. What is stored must be what the screen claimed.

Each play has a note of its own, by which the two are matched.
"""

import re
from contextlib import suppress
from random import Random

import pytest
from playwright.sync_api import Error, expect

from tests.browser.careless import seeds
from tests.browser.play_form import (
    Club,
    button,
    cards,
    chip,
    column,
    count,
    is_saving,
    on_screen,
    server,  # noqa: F401
    unfold,
)

NAMES = ["Ada", "Ben", "Cy", "Di", "Sam Smith", "Sam Jones"]
ROUNDS = 5
AT_REST = """() => document.readyState !== "loading" && (document.querySelector(".result")
  || document.querySelector("#play-form.ready[aria-busy=false]"))"""


class Person:
    def __init__(self, page, network, club, seed):
        self.page, self.network, self.club, self.random = page, network, club, Random(seed)
        self.claimed = {}  # note → the play, as the screen last showed it when it took it
        self.questioned = set()  # the notes of plays that may therefore arrive out of turn
        page.on("dialog", lambda dialog: dialog.accept())

    def chance(self, odds):
        return self.random.random() < odds

    def weather(self):
        self.network.mode = self.random.choice(["ok", "offline", "lose replies", "hold"])
        self.network.only = None if self.network.mode == "offline" else is_saving
        if self.network.mode != "hold":
            self.network.release()

    def go(self, navigate):
        """Where no page comes, wait for a signal that is enough for pages but not for plays."""
        with suppress(Error):
            navigate()
            if self.page.locator("#play-form").count():
                return
        self.network.only = is_saving
        expect(self.page.locator("#play-form")).to_have_count(0)
        for _ in range(10):  # the browser's own error page may still be on its way
            with suppress(Error):
                self.page.reload()
                return
            self.page.wait_for_timeout(100)

    def wander(self):
        """Neither a reload nor going away and back may change the form."""
        before, address = on_screen(self.page), self.page.url
        if self.chance(0.5):
            self.go(self.page.reload)
        else:
            self.network.only = is_saving
            self.page.goto(self.club.home)
            self.go(self.page.go_back)
        after = on_screen(self.page)
        was_sent_meanwhile = "#" in address and "#" not in self.page.url
        assert after == before or was_sent_meanwhile
        return after == before

    def slip(self):
        """A wrong tap that is taken back leaves nothing behind."""
        before = on_screen(self.page)
        seats = before["players"]
        seat = self.random.randrange(len(seats))
        free = set(range(2, 13)).difference(*(one["columns"] for one in seats))
        absent = [name for name in NAMES if name not in [one["name"] for one in seats]]
        if self.page.locator("[data-note]", has_text="left out").count():
            return
        if self.chance(0.3) and len(seats) < 4 and "#" not in self.page.url:
            chip(self.page, self.random.choice(absent)).click(click_count=2)
        elif seats[seat]["columns_claimed"] is not None or not seats[seat]["winner"]:
            unfold(self.page, "Which columns?")
            wrong = self.random.choice(sorted(free))
            column(self.page, seat, wrong)
            column(self.page, seat, wrong)
        assert on_screen(self.page) == before

    def tap_at_random(self):
        seats = on_screen(self.page)["players"]
        seat, number = self.random.randrange(len(seats)), self.random.choice(["", 0, 1, 2, 3])
        card = self.page.locator(f"[data-seat=seat{seat}]")
        match self.random.randrange(5):
            case 0:
                card.get_by_label("Won").click()
            case 1:
                card.get_by_text("Started").click()
            case 2:
                button(self.page, self.random.choice(["Today", "Last night"])).click()
            case _:
                count(self.page, seat, number).click()
                now = on_screen(self.page)["players"]
                assert now[seat]["columns_claimed"] == (None if number == "" else number)
                for other in (*now, *seats):  # who won follows from the counts
                    del other["winner"]
                assert now[:seat] + now[seat + 1 :] == seats[:seat] + seats[seat + 1 :]

    def fill_in(self, note):
        names = self.random.sample(NAMES, self.random.randint(2, 3))
        for name in names:
            chip(self.page, name).click()
        if self.chance(0.3):
            button(self.page, "+ Guest").click()
        winner = self.random.randrange(len(names))
        for seat in range(len(names)):
            if seat == winner or self.chance(0.7):
                count(self.page, seat, 3 if seat == winner else self.random.randrange(3)).click()
        if self.chance(0.3):
            unfold(self.page, "Which columns?")
            for number in self.random.sample(range(2, 13), 3):
                column(self.page, winner, number)
        unfold(self.page, "Location, notes")
        self.page.get_by_label("Notes").fill(note)

    def fumble(self):
        """False if the play on screen has gone from the form."""
        for _ in range(self.random.randint(1, 3)):
            action = self.random.choice([self.slip, self.tap_at_random, self.wander, self.weather])
            if action() is False:
                return False
        return True

    def save(self):
        shown, page = on_screen(self.page), self.page
        another = button(page, "Save and log another")
        target = another if another.is_visible() and self.chance(0.3) else button(page, "Save")
        target.click(click_count=self.random.choice([1, 2]), no_wait_after=True)
        if self.network.mode == "hold" and self.chance(0.5):
            self.go(page.reload)
        page.wait_for_function(AT_REST)
        if page.locator("#questions .notice").count():
            self.give_up(shown["notes"])
        else:
            self.claimed[shown["notes"]] = shown
        if "#" in page.url:  # reloaded while saving, which opens the waiting play again
            assert on_screen(page) == shown
            page.get_by_role("link", name="Cancel").click()
        if not page.locator("#play-form").count():
            expect(page.get_by_text("Saved.", exact=True)).to_be_visible()
            self.go(page.go_back)
        assert on_screen(page)["players"] == [], (page.url, page.inner_text("main"))

    def give_up(self, note):
        """At "Not saved yet". A play that was waiting stays listed as refused."""
        self.network.only = is_saving
        was_waiting = "#" in self.page.url
        self.page.get_by_role("link", name="Cancel").click()
        if was_waiting:
            self.drop(cards(self.page, "refused").filter(has=self.card_of(note)))
        else:
            self.page.wait_for_url(re.compile(f"{self.club.home}$"))
            self.page.goto(self.club.form)

    def notes_by_card(self):
        stored = """() => Object.values(localStorage).map((text) => JSON.parse(text))
          .filter((entry) => entry.data?.state)
          .map((entry) => [entry.id, entry.data.state.fields.notes])"""
        return dict(self.page.evaluate(stored))

    def card_of(self, note):
        (key,) = [key for key, one in self.notes_by_card().items() if one == note]
        return self.page.locator(f"[href$='{key}']")

    def drop(self, card):
        key = card.get_attribute("data-id")
        note = self.notes_by_card()[key]
        if self.tap_on_card(key, "[data-drop]"):
            self.claimed.pop(note, None)

    def tap_on_card(self, key, control):
        """False if the play arrived just before the finger did."""
        self.page.evaluate("document.querySelector('#waiting').open = true")
        return self.page.evaluate(
            "(selector) => { const c = document.querySelector(selector); c?.click(); return !!c; }",
            f"[data-id='{key}'] {control}",
        )

    def second_thoughts(self):
        listed = self.page.locator(
            "#waiting li:is([data-standing=waiting], [data-standing=refused])"
        )
        if not (keys := listed.evaluate_all("all => all.map((card) => card.dataset.id)")):
            return
        key = self.random.choice(keys)
        if self.chance(0.35):
            self.drop(self.page.locator(f"[data-id='{key}']"))
            return
        note = self.notes_by_card()[key]
        if self.tap_on_card(key, "[data-change]"):
            expect(self.page.get_by_role("heading", name="A waiting play")).to_be_visible()
            assert on_screen(self.page) == self.claimed[note]
            self.questioned.add(note)
            self.tap_at_random()
            if self.fumble():
                self.save()

    def go_home(self):
        """With a signal again, drop what is refused and see that nothing waits."""
        self.network.heal()
        self.page.goto(self.club.home)
        sending = self.page.locator("#waiting:is([data-status=ok], [data-status=offline])")
        while True:
            expect(self.page.locator("#waiting[data-status]")).to_be_attached()
            expect(sending).to_have_count(0, timeout=20_000)
            if not cards(self.page, "refused").count():
                break
            self.drop(cards(self.page, "refused").first)
        assert not cards(self.page, "undropped").count()
        self.network.heal()


def as_shown(play):
    facts = ("name", "guest", "winner", "columns_claimed", "turn_order")
    seats = [(*map(seat.get, facts), seat["columns"] or []) for seat in play["players"]]
    return play["played_on"], sorted(seats, key=str)


@pytest.mark.parametrize("seed", seeds("1"))
def test_what_is_stored_is_what_the_screen_claimed(open_page, network, server, seed):  # noqa: F811
    club = Club(server, *NAMES)
    page = open_page("olive", network.url if seed % 2 else network.plain_url)
    page.goto(club.form)
    person = Person(page, network, club, seed)
    for number in range(ROUNDS):
        person.weather()
        person.fill_in(f"play {number}")
        person.fumble()
        person.save()
        if person.chance(0.7):
            person.second_thoughts()
    person.go_home()

    stored = [(play["notes"], as_shown(play)) for play in club.plays]
    assert sorted(stored) == sorted((note, as_shown(one)) for note, one in person.claimed.items())
    in_turn = [note for note, _play in stored if note not in person.questioned]
    assert in_turn == sorted(in_turn)
