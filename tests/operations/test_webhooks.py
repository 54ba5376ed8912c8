"""A receiver that fails at random ends with an exact copy of a busy club, through kills.

`WEBHOOK_ROUNDS` and `WEBHOOK_SEED` in the environment make a longer, or another, run.
"""

import os
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from http.client import HTTPException
from random import Random
from threading import Event, Lock

import pytest
from standardwebhooks import Webhook

from tests.feeds.webhooks import hasty_worker
from tests.feeds.webhooks.receivers import Receiver
from tests.operations.trials import post_play, wait_for
from tests.releases.sample import API, TOKEN

ROUNDS = int(os.environ.get("WEBHOOK_ROUNDS", 1))
SEED = int(os.environ.get("WEBHOOK_SEED", 1))
WRITERS, WRITES_A_ROUND = 3, 12 if ROUNDS == 1 else 20
LISTS = [("play", "plays/"), ("season", "seasons/")]
LISTS += [("player", "players/"), ("player", "players/?guest=true")]
COMPARED = {
    "play": ["version", "played_on", "position", "variant"],
    "player": ["name", "retired"],
    "season": ["name", "starts_on", "ends_on"],
}


def facts(kind, thing):
    seats = [(one["player"], one["place"], one["columns"]) for one in thing.get("players", [])]
    return [thing[name] for name in COMPARED[kind]], sorted(seats)


class Mirror(Receiver):
    """Keeps a copy from what it is sent. It reads the feed only at the start, or when told to."""

    def __init__(self):
        super().__init__()
        self.random, self.lock, self.tally = Random(SEED), Lock(), Counter()
        self.things, self.number, self.server, self.doomed = {}, 0, None, None

    def store(self, change):
        self.things[change["kind"], change["id"]] = change["content"]
        self.number = max(self.number, change["number"])

    def read_feed(self, since):
        path = f"{API}/changes/?page_size=500&kinds=tournament&since={since}"
        while path:
            page = self.server.get(path).json()
            for change in page["results"]:
                self.store(change)
            path = page["next"] and API + page["next"].partition(API)[2]

    def take(self, call):
        with self.lock:
            event = Webhook(self.secret).verify(call.body, call.headers)
            (fate,) = self.random.choices(["ok", "500", "429", "cut", "late"], [75, 8, 4, 12, 1])
            self.tally[fate] += 1
            if fate in ("500", "429"):
                return int(fate), {"Retry-After": "0.05"} if fate == "429" else {}, b""
            try:
                self.follow(event)
            except (OSError, HTTPException):  # the server is down
                return 503
            if self.doomed:  # between sending and hearing the answer, where it hurts most
                self.doomed.kill()
                self.doomed = None
        time.sleep(1.1 if fate == "late" else 0)
        return (lambda line: None) if fate == "cut" else 204

    def follow(self, event):
        change = event["data"]
        if event["type"] == "changes.available":
            self.read_feed(change["since"])
            self.tally["read the feed"] += 1
        else:
            assert change["number"] <= self.number + 1, "a change was skipped"
            self.store(change)

    def copy(self):
        held = self.things.items()
        return {key: facts(key[0], one) for key, one in held if one and key[0] in COMPARED}


def listed(server, route):
    path = f"{API}/{route}"
    while path:
        page = server.get(path, TOKEN).json()
        yield from page["results"]
        path = page["next"]


def write(server, random):
    """Something that a club does. A clash with another writer is refused, and no matter."""

    def send(method, path, body=None):
        reply = server.request(method, API + path, body, TOKEN)
        assert reply.status < 500, reply.body
        return reply.json() if reply.body else None

    label = f"{random.getrandbits(40):x}"
    play = post_play(server, label).json()
    own, fate = f"/plays/{play['id']}/", random.randrange(10)
    seats = [{"name": f"New {label}", "columns": [6, 7, 8]}, {"name": "Ada"}, {"guest": True}]
    if fate < 3:
        newcomer = send("PATCH", own, {"players": seats})["players"][0]["player"]
        if fate == 1:
            send("POST", f"/players/{newcomer}/anonymise/")
        elif fate == 2:
            send("POST", f"/players/{newcomer}/merge/", {"into": play["players"][0]["player"]})
    elif fate < 5:
        send("DELETE", own)
        if fate == 4:
            send("POST", f"{own}restore/")
    elif fate == 5:
        send("POST", f"{own}move/", {"direction": "earlier"})
    elif fate == 6:
        send(
            "POST", "/seasons/", {"name": label, "starts_on": "2025-05-01", "ends_on": "2025-05-02"}
        )


def keep_writing(server, seed, done, killed):
    random = Random(seed)
    with suppress(OSError, HTTPException):
        while not killed.is_set():
            write(server, random)
            done.append(seed)


def import_sheet(topout, number):
    sheet = topout.folder / "sheet.csv"
    sheet.write_text(
        "Date,Winner,Players\n" + f"{1990 + number % 30}-01-01,Ada,Old {number}\n" * 120
    )
    topout.run("import_plays", sheet, "--club", "crag")


def start_worker(topout, stack):
    worker = stack.enter_context(topout.start(*hasty_worker.COMMAND, stdout=subprocess.DEVNULL))
    stack.callback(worker.kill)
    return worker


def wait_to_reach(goal, count):
    """However long it takes, for as long as the count keeps rising."""
    while (reached := count()) < goal:
        wait_for(lambda: count() > reached)


@pytest.mark.usually_on("postgresql")
def test_a_failing_receiver_ends_with_an_exact_copy_through_kills(on_either):
    topout, done = on_either, []
    with closing(Mirror()) as mirror, ExitStack() as stack, ThreadPoolExecutor(WRITERS) as pool:
        topout.environment["TOPOUT_WEBHOOK_HOSTS"] = f"127.0.0.1:{mirror.port}"
        server = mirror.server = stack.enter_context(topout.serve())
        assert server.request("PATCH", f"{API}/", {"public": True}, TOKEN).status == 200
        added = server.request("POST", f"{API}/webhooks/", {"url": mirror.url}, TOKEN).json()
        mirror.secret = added["secret"]
        mirror.read_feed("0")

        def position():
            time.sleep(0.1)
            return topout.query(f"SELECT position FROM webhooks_webhook WHERE id = {added['id']}")[
                0
            ][0]

        worker = start_worker(topout, stack)
        for number in range(1, ROUNDS + 1):
            rival = start_worker(topout, stack) if number % 2 == 0 else None
            killed, goal = Event(), len(done) + WRITES_A_ROUND
            seeds = [f"{SEED} {number} {writer}" for writer in range(WRITERS)]
            writers = [pool.submit(keep_writing, server, seed, done, killed) for seed in seeds]
            try:
                wait_to_reach(goal, done.__len__)
            finally:
                server.kill()
                killed.set()
            for writer in writers:
                writer.result()
            mirror.doomed = worker
            server = mirror.server = stack.enter_context(topout.serve())
            write(server, Random(f"{SEED} {number}"))
            worker.wait(60)
            worker = rival or start_worker(topout, stack)
            if number % 4 == 3:
                import_sheet(topout, number)
            wait_to_reach(topout.query("SELECT max(number) FROM plays_change")[0][0], position)
        assert mirror.faults == []
        truth = {
            (kind, one["id"]): facts(kind, one)
            for kind, route in LISTS
            for one in listed(server, route)
        }
        assert mirror.copy() == truth
        assert mirror.tally["ok"] < mirror.tally.total()
        print(f"{mirror.number} changes, {len(truth)} things, {dict(mirror.tally)}")
