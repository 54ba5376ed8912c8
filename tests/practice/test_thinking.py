"""Where the engine runs, and what becomes of its reviews."""

import asyncio
from contextlib import asynccontextmanager
from datetime import timedelta
from urllib.parse import urlencode

from django.core.wsgi import get_wsgi_application
from django.db import connection, connections
from django.test import Client
from django.utils import timezone

from games.engine import analysis, scope
from tests.factories import at_once, make_user
from tests.practice.table import reread, start, won_game
from tests.reviews.games import invented_review
from tests.reviews.reading import words
from tests.site.test_gateway import scope as request_scope
from tracker.practice import coach, computer, reviewing
from tracker.practice.models import PracticeGame, PracticeReview
from tracker.practice.views import table
from tracker.site.server.gateway import Gateway
from tracker.site.server.threads import Threads
from tracker.web.outbox import account_tag


class Watched:
    """The real gateway and site. Notes what is held whenever the engine is asked anything."""

    def __init__(self, account, monkeypatch):
        self.turns_taken = self.turns_held = 0
        self.thoughts = []
        client = Client()
        client.force_login(account)
        self.headers = {
            "host": "testserver",
            "cookie": f"sessionid={client.cookies['sessionid'].value}; csrftoken={'x' * 32}",
            "x_csrftoken": "x" * 32,
            "topout_account": account_tag(account),
            "content_type": "application/x-www-form-urlencoded",
        }
        turn, solve, run = Threads.turn, analysis._turn_of, Threads.run

        @asynccontextmanager
        async def counted_turn(*arguments):
            async with turn(*arguments):
                self.turns_taken += 1
                self.turns_held += 1
                yield
                self.turns_held -= 1

        def noted_solve(position):
            held = self.turns_held or connection.in_atomic_block
            if not held:  # and so another writer gets through, in the middle of the thought
                at_once(lambda: PracticeGame.objects.update(started_at=timezone.now()))
            self.thoughts.append("held" if held else "free")
            return solve(position)

        def run_and_close(threads, function, *arguments):
            return run(threads, lambda: (function(*arguments), connections.close_all())[0])

        monkeypatch.setattr(Threads, "turn", counted_turn)
        monkeypatch.setattr(Threads, "run", run_and_close)
        monkeypatch.setattr(analysis, "_turn_of", noted_solve)

    def request(self, method, path, **fields):
        body, sent = urlencode(fields).encode(), []

        async def receive():
            return {"type": "http.request", "body": body}

        async def send(message):
            sent.append(message)

        own = {"content_length": str(len(body)), "idempotency_key": str(self.turns_taken)}
        gateway = Gateway(get_wsgi_application())
        asyncio.run(gateway(request_scope(method, path, **self.headers, **own), receive, send))
        assert sent[0]["status"] == 200

    def thinks(self):
        thoughts, self.thoughts = set(self.thoughts), []
        return thoughts


def test_nobody_thinks_in_a_transaction_or_a_writers_turn(transactional_db, monkeypatch, dice):
    monkeypatch.setattr(table, "stand_in", lambda run: None)
    coach._analysis.cache_clear()
    account = make_user("olive")
    dice("1111 " + "6666 " * 3)
    game = start(account, level="hard", has_coach=True)
    site, address = Watched(account, monkeypatch), game.get_absolute_url()
    site.request("POST", f"{address}tap/", type="roll", version=1)
    site.request("POST", f"{address}tap/", type="stop", version=3)
    assert (site.turns_taken, site.thinks()) == (2, set())
    site.request("GET", f"{address}scene/")
    assert site.thinks() == {"free"}
    computer.take_due_turns()
    assert site.thinks() == {"free"}
    assert not reread(game).is_computers_turn


def test_a_finished_game_is_reviewed_once(web, owner):
    game, unfinished = won_game(owner), start(owner)
    address = f"{game.get_absolute_url()}review/"
    assert "only once it is over" in web.get(f"{unfinished.get_absolute_url()}review/").text
    assert "The review is being made" in web.get(address).text
    assert reviewing.waiting_since()
    reviewing.review_due_games()
    reviewing.review_due_games()
    assert "points to olive" in web.get(address).text
    review = PracticeReview.objects.get()
    assert (review.attempts, review.engine, review.due_at) == (1, scope.VERSION, None)


def test_a_review_has_a_replay_and_puts_the_persons_tries_first(web, owner, monkeypatch):
    game = won_game(owner)
    monkeypatch.setattr(reviewing, "think", lambda book: invented_review(book.steps, {}))
    reviewing.review_due_games()
    address = f"{game.get_absolute_url()}review/"
    page = web.get(f"{address}?step=4&stepping").text
    assert f"Step 4 of {game.length}" in page
    assert (page.count('class="board'), "olive 20% Computer 80%" in words(page)) == (1, True)
    PracticeGame.objects.update(seat=1)
    page = web.get(address).text
    assert f"Step {game.length} of {game.length}" in page
    assert page.index("second-tries p1") < page.index("second-tries p0")


def test_a_failed_review_says_so_and_is_tried_later(web, owner, monkeypatch):
    game = won_game(owner)
    monkeypatch.setattr(reviewing, "think", lambda book: 1 / 0)
    reviewing.review_due_games()
    assert "could not be made" in web.get(f"{game.get_absolute_url()}review/").text
    assert reviewing.waiting_since() is None
    later = timezone.now() + timedelta(minutes=3)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert reviewing.waiting_since()
