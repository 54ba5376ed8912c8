"""The worker's duty: which games it reviews, and what it does when things go wrong."""

import threading
from datetime import timedelta
from io import BytesIO
from queue import Queue
from unittest import mock

import pytest
from django.db import connection
from django.utils import timezone
from django_q.models import OrmQ

from games.engine import scope
from games.events import Claim, ClaimsOnly, Stop
from games.logbook import Undo
from tests.factories import draft, make_club, start_live
from tests.reviews.games import PERFECT_TURN, SHORT_GAME, TIMID_TURN, invented_review, play_live
from tracker.clubs.deleting import delete_club
from tracker.exchange.importing.report import Choices
from tracker.exchange.importing.running import import_file
from tracker.exchange.reading import Source
from tracker.live.models import LiveEvent
from tracker.live.scoring import enter, finish_by_hand
from tracker.plays.recording import delete_play, restore_play
from tracker.reviews import making
from tracker.reviews.models import Review
from tracker.work.duties import registered


def work():
    registered()["reviews"].run()


def reviewed():
    return set(Review.objects.made().values_list("game", flat=True))


def later(**time):
    return mock.patch("django.utils.timezone.now", return_value=timezone.now() + timedelta(**time))


def test_a_win_asks_for_a_review_which_is_made_once(
    club, engine, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        game = play_live(club)
    assert OrmQ.objects.filter(payload="reviews").exists()
    assert making.waiting_since()
    work()
    work()
    review = Review.objects.get(game=game)
    assert (review.engine, engine.call_count, making.waiting_since()) == (scope.VERSION, 1, None)
    assert review.findings == invented_review(game.logbook().steps)


def test_only_games_with_every_roll_and_known_rules_are_due(club, engine):
    start_live(club)
    play_live(club, variant="jumping")
    play_live(club, variant="forced-move")
    play_live(club, events=[Claim(0, (6, 7, 8))], mode="claims")
    play_live(club, events=[*TIMID_TURN, ClaimsOnly(), Claim(0, (6, 7, 8))])
    finish_by_hand(play_live(club, events=TIMID_TURN), draft("Ada", "Ben"), None)
    assert making.waiting_since() is None
    thought_again = play_live(club, events=[ClaimsOnly(), Undo(), *SHORT_GAME])
    friendly = play_live(club, rated=False)
    work()
    assert reviewed() == {thought_again.pk, friendly.pk}


def test_an_undo_voids_the_review_and_winning_again_makes_another(game, engine):
    game = enter(game, Undo(), game.version, None)
    assert (Review.objects.count(), making.waiting_since()) == (0, None)
    game = enter(game, Stop(), game.version, None)
    work()
    assert (Review.objects.made().get().game_version, engine.call_count) == (game.version, 2)


def test_an_undo_while_the_engine_thinks_leaves_no_review(club, engine):
    game = play_live(club)

    def interrupted(steps):
        enter(game, Undo(), game.version, None)
        return invented_review(steps)

    engine.side_effect = interrupted
    work()
    assert (engine.call_count, Review.objects.count()) == (1, 0)


def test_a_new_engine_reviews_everything_again(game, monkeypatch):
    monkeypatch.setattr(scope, "VERSION", "newer")
    assert not reviewed()
    work()
    assert Review.objects.made().get().engine == "newer"


def test_a_failing_game_blocks_no_other_and_is_tried_ever_less_often(club, engine, caplog):
    sound, broken = play_live(club), play_live(club, events=PERFECT_TURN)
    engine.side_effect = lambda steps: (
        1 / 0 if len(steps) == len(PERFECT_TURN) else invented_review(steps)
    )
    work()
    assert (reviewed(), making.waiting_since()) == ({sound.pk}, None)
    assert f"live game {broken.pk} failed" in caplog.text
    for minutes, attempts in [(1, 1), (3, 2), (6, 2), (8, 3)]:
        with later(minutes=minutes):
            work()
        assert Review.objects.get(game=broken, has_failed=True).attempts == attempts
    engine.side_effect = invented_review
    with later(hours=1):
        work()
    assert reviewed() == {sound.pk, broken.pk}


def test_a_game_whose_worker_was_killed_is_taken_again_later(club, engine):
    older, latest = play_live(club), play_live(club)
    engine.side_effect = KeyboardInterrupt
    with pytest.raises(KeyboardInterrupt):
        work()
    engine.side_effect = invented_review
    making.review_unless_someone_is()
    assert not reviewed()
    work()
    assert reviewed() == {older.pk}
    with later(minutes=3):
        making.review_unless_someone_is()
    assert reviewed() == {older.pk, latest.pk}


def test_a_deleted_play_waits_until_it_is_restored(club, engine):
    game = play_live(club)
    delete_play(game.play, None)
    work()
    assert not reviewed()
    restore_play(game.play, None)
    work()
    assert reviewed() == {game.pk}


def test_old_games_do_not_make_a_fresh_upgrade_look_behind(club):
    play_live(club)
    LiveEvent.objects.update(bookmark=None, at=timezone.now() - timedelta(days=300))
    assert making.waiting_since() > timezone.now() - timedelta(days=1)


def test_an_imported_game_is_reviewed(game, api, owner):
    export = api.get("/api/v1/clubs/crag/export/?format=json").getvalue()
    other = make_club("other", owner)
    import_file(other, Source(BytesIO(export)), Choices(), owner, "crag.json")
    work()
    assert reviewed() == {game.pk, other.live_games.get().pk}


def test_a_club_takes_its_reviews_with_it_even_one_being_made(club, game, engine):
    play_live(club)
    engine.side_effect = lambda steps: delete_club(club) and invented_review(steps)
    work()
    assert (engine.call_count, Review.objects.count()) == (2, 0)


def test_with_no_worker_a_look_has_it_made_outside_any_transaction(
    transactional_db, club, api, engine, monkeypatch
):
    was_locked, thinkers = [], Queue()

    def watched(steps):
        was_locked.append(connection.in_atomic_block)
        thinkers.put(threading.current_thread())
        return invented_review(steps)

    engine.side_effect = watched
    monkeypatch.setattr("tracker.work.standing_in.HEAD_START_SECONDS", 0)
    url = f"/api/v1/clubs/crag/live/{play_live(club).pk}/review/"
    assert api.get(url).status_code == 202
    thinkers.get(timeout=30).join(30)
    assert (api.get(url).status_code, was_locked) == (200, [False])
