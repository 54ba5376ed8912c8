"""What is stored or shared in place of a replay equals one, and costs the same at any length."""

from importlib import import_module
from random import Random
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from games import logbook
from games.dice import throw
from games.events import Claim, ClaimsOnly, Move, Roll, Stop
from games.logbook import Undo
from games.luck import luck_by_seat
from games.position import Phase
from tests.factories import log, make_user, player, start_live
from tracker.live import scoring
from tracker.live.models import LiveGame
from tracker.plays.players import update_player
from tracker.plays.writing import writing

ROLL = Roll((5, 3, 4, 2))


def any_entry(book, random):
    at = book.position
    if at.phase is Phase.OVER or (book.can_undo and random.random() < 0.25):
        return Undo()
    if at.phase is Phase.CLAIM:
        free = [column for column in range(2, 13) if column not in at.owners]
        return Claim(random.randrange(at.players), (random.choice(free),))
    if at.moves:
        return Move(random.choice(at.moves))
    if len(book.steps) > 70:
        return ClaimsOnly()
    return Stop() if at.can_stop and random.random() < 0.3 else Roll(throw(random))


def stored(club, entries, variant="standard"):
    """As an import leaves it."""
    log(club, "Ada", "Ben")
    game = LiveGame(club=club, variant_id=variant, mode="table", played_on=club.today())
    with writing(club, None) as writer:
        scoring.store_game(writer, game, [player(club, "Ada"), player(club, "Ben")], entries)
    return game


def assert_agrees(game, book):
    mark = game.club.live_games.with_bookmarks().get(pk=game.pk).bookmark()
    assert mark.book.steps == book.steps[-2:]
    assert (mark.book.position, mark.book.can_undo) == (book.position, book.can_undo)
    assert list(mark.book.position.climbers) == list(book.position.climbers)
    assert list(mark.luck) == luck_by_seat(book)


@pytest.mark.parametrize("variant", ["standard", "jumping"])
def test_a_bookmark_equals_a_replay_after_every_entry(club, variant):
    random, entries = Random(variant), []
    book = LiveGame(variant_id=variant, mode="table").empty_logbook(2)
    for _ in range(110):
        entries.append(any_entry(book, random))
        book = book.after(entries[-1])
    game = stored(club, entries, variant)
    for number in range(70):
        assert_agrees(game, book)
        entry = Undo() if number < 6 else any_entry(book, random)
        game, book = scoring.enter(game, entry, game.version, None), book.after(entry)
    assert game.logbook() == book


def test_a_game_without_bookmarks_goes_on_and_an_upgrade_gives_it_one(club):
    game = stored(club, [ROLL, Move((7, 7)), Stop(), Undo()])
    game.events.update(bookmark=None)
    assert_agrees(game, game.logbook())
    upgrade = import_module("tracker.live.migrations.0005_bookmarks").bookmark_last_events
    upgrade(apps, SimpleNamespace(connection=connection))
    assert game.stored_bookmark(4) == game.replayed_bookmarks()[4]


def test_pages_and_the_api_do_the_same_work_at_any_length(club, web, api, monkeypatch):
    applied, apply = [], logbook.apply
    monkeypatch.setattr(logbook, "apply", lambda *both: applied.append(both) or apply(*both))

    def work(detours):
        game = stored(club, [*[ROLL, Undo()] * detours, ROLL, Move((7, 7))])
        page, address = game.get_absolute_url(), f"/api/v1/clubs/crag/live/{game.pk}/"
        applied.clear()
        with CaptureQueriesContext(connection) as queries:
            web.post(f"{page}tap/", {"type": "stop", "version": game.version})
            undo = {"type": "undo", "version": game.version + 1}
            assert api.post(f"{address}events/", undo).status_code == 200
            for path in (page, f"{page}scene/", "/c/crag/", "/c/crag/live/", address):
                assert web.get(path).status_code == 200
        scoring.set_abandoned(game, True, None)
        return len(applied), sum("live_liveevent" in query["sql"] for query in queries)

    assert work(1) == work(200)


def test_followers_share_a_scene_until_anything_in_it_changes(public_club):
    game = start_live(public_club)
    path = f"{game.get_absolute_url()}scene/"
    first, second = Client().get(path), Client().get(path)
    assert first.templates
    assert (second.templates, second.text, second.cookies) == ([], first.text, {})
    scoring.enter(game, ROLL, game.version, None)
    assert "Ada rolled" in Client().get(path).text
    update_player(player(public_club, "Ada"), None, name="Ida")
    assert "Ida rolled" in Client().get(path).text


def test_a_shared_scene_has_each_members_own_token_and_no_controls_for_others(public_club, web):
    game = start_live(public_club)
    page, other = game.get_absolute_url(), Client(enforce_csrf_checks=True)
    other.force_login(make_user("other", public_club))
    web.get(f"{page}scene/")
    scene = other.get(f"{page}scene/")
    assert not scene.templates
    assert "<form" not in Client().get(f"{page}scene/").text + web.get(f"{page}scene/?watch").text
    token = scene.text.split('name="csrfmiddlewaretoken" value="')[1].split('"')[0]
    tap = {"type": "roll", "dice": "5342", "version": 1, "csrfmiddlewaretoken": token}
    other.post(f"{page}tap/", tap)
    assert game.events.count() == 1
