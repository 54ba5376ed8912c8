from datetime import timedelta
from random import Random, SystemRandom

import pytest
from django.contrib.auth.models import Permission
from django.test import Client
from django.utils import timezone

from games.dice import throw
from games.events import Roll
from games.simulation import SimulatedPlayer
from tests.factories import at_once, make_user
from tests.once.browsing import Browser, form_on, notices
from tests.practice.table import (
    ROLL,
    STOP,
    TERMS,
    play,
    reread,
    start,
    tap,
    won_game,
)
from tracker.environment import RateLimit
from tracker.live.models import LiveGame
from tracker.plays.models import Play
from tracker.plays.writing import StaleVersion
from tracker.practice import computer, limits, playing
from tracker.practice.models import PracticeGame, PracticeReview
from tracker.security import rates
from tracker.work import jobs


def test_an_account_without_a_club_starts_a_game_and_finds_its_terms_again(db):
    browser = Browser(make_user("solo"))
    form = browser.open("/practice/").filled(level="hard", opponents=2, variant="four-columns")
    page = browser.send(form, follow=True)
    game = PracticeGame.objects.get()
    assert (game.level, game.rules.target, game.has_coach) == ("hard", 4, True)
    assert game.names == ["solo", "Computer 1", "Computer 2"]
    assert "solo to roll" in page.text
    assert browser.open("/practice/").fields["level"] == ["hard"]


@pytest.mark.parametrize(
    ("terms", "reason"),
    [
        ({"variant": "five-columns", "opponents": 2}, "Five columns is played against 1 opponent."),
        ({"variant": "four-columns", "opponents": 3}, "at most 2 opponents"),
        ({"variant": "jumping"}, "jumping is not one of"),
        ({"opponents": 4}, "4 is not one of"),
        ({"level": "cruel"}, "cruel is not one of"),
    ],
)
@pytest.mark.either_database
def test_terms_that_cannot_be_played_are_refused(web, terms, reason):
    assert reason in web.post("/practice/", TERMS | terms).text
    assert not PracticeGame.objects.exists()


def test_the_seat_moves_on_with_each_game(owner):
    games = [start(owner, opponents=2) for _ in range(4)]
    assert [game.seat for game in games] == [0, 1, 2, 0]
    assert [game.is_computers_turn for game in games] == [False, True, True, False]


def test_the_game_played_longest_ago_makes_room(owner, member, monkeypatch):
    monkeypatch.setattr(limits, "MOST_GAMES", 3)
    other = start(member)
    first, _second, third = (start(owner) for _ in range(3))
    play(first, ROLL)
    fourth = start(owner)
    assert set(PracticeGame.objects.all()) == {other, first, third, fourth}


def test_starts_and_taps_have_a_rate_limit(web, owner, settings, monkeypatch, dice):
    settings.API_RATE = RateLimit(1200, 60)
    monkeypatch.setattr(rates, "_drawn", {})
    monkeypatch.setattr(limits, "STARTS", RateLimit(1, 60))
    monkeypatch.setattr(limits, "TAPS", RateLimit(1, 60))
    game = start(owner)
    assert "The limit is 1 a minute" in web.post("/practice/", TERMS).text
    dice("1111")
    assert tap(web, game, "roll", key="a").status_code == 200
    assert "The limit is 1 a minute" in tap(web, game, "roll", key="b").json()["message"]
    assert (PracticeGame.objects.count(), reread(game).length) == (1, 2)


def test_everyone_rolls_from_the_systems_random_source(owner, monkeypatch):
    sources = []
    monkeypatch.setattr(playing, "throw", lambda one: sources.append(one) or (1, 1, 1, 1))
    game = play(start(owner), ROLL, STOP)
    computer.take_due_turns()
    rolls = [step for step in reread(game).book.steps if isinstance(step.event, Roll)]
    assert {step.before.seat for step in rolls} == {0, 1}
    assert [type(source) for source in sources] == [SystemRandom] * len(rolls)


def test_dice_in_a_tap_are_not_believed(web, owner, dice):
    game = start(owner)
    dice("1234")
    web.post(f"/practice/{game.pk}/tap/", {"type": "roll", "version": 1, "dice": "6666"})
    assert reread(game).book.position.dice == (1, 2, 3, 4)


def test_a_roll_has_no_second_try(owner, dice):
    """Not by a double tap, by Back, from a second tab, by a reload or by an undo."""
    game, browser = start(owner), Browser(owner)
    form, other_tab = (browser.open(game.get_absolute_url(), "practice-tap") for _ in range(2))
    dice("1234 6666")
    browser.send(form)
    stored = reread(game).log
    browser.send(form)
    assert "already moved on" in notices(browser.send(other_tab, follow=True))[-1][1]
    back = browser.get(f"{game.get_absolute_url()}?step=0")
    assert form_on(back, "practice-tap").fields["type"] == ["move"]
    browser.send(form_on(back, "practice-tap").filled(type="undo"))
    browser.send(form_on(back, "practice-tap").filled(type="roll"))
    assert reread(game).log == stored


def test_of_two_steps_at_once_one_is_taken(transactional_db):
    game = start(make_user("olive"))

    def roll(copy):
        try:
            return play(copy, ROLL).log
        except StaleVersion:
            return None

    copies = [reread(game), reread(game)]
    logs = at_once(lambda: roll(copies[0]), lambda: roll(copies[1]))
    (taken,) = filter(None, logs)
    assert reread(game).log[0]["dice"] == list(taken[0]["dice"])


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"type": "stop"}, "Choose a move for this roll first."),
        ({"type": "move", "columns": "12"}, "No pairing of these dice makes 12."),
        ({"type": "move"}, "A move steps on one column or two."),
        ({"type": "move", "columns": "six"}, "That tap was not understood. Try it again."),
        ({"type": "roll", "version": 10**30}, "The game had already moved on."),
    ],
)
@pytest.mark.either_database
def test_a_tap_against_the_rules_says_why(web, owner, dice, fields, reason):
    dice("1234")
    game = play(start(owner), ROLL)
    assert tap(web, game, key="k", **fields).json() == {"message": reason}
    assert reread(game).length == 1


def test_nobody_plays_for_the_computer(web, owner, dice, django_capture_on_commit_callbacks):
    dice("1111")
    game = play(start(owner), ROLL)
    with django_capture_on_commit_callbacks(execute=True):
        tap(web, game, "stop")
    assert playing.TURNS_DUTY in jobs.take()
    assert computer.waiting_since()
    assert tap(web, game, "roll", key="k").json() == {"message": "It is the computer’s turn."}


def test_a_whole_game_of_four_never_becomes_a_play(owner, club, monkeypatch):
    random, person = Random(1), SimulatedPlayer()
    monkeypatch.setattr(playing, "throw", lambda source: throw(random))
    monkeypatch.setattr(computer, "SystemRandom", lambda: random)
    game = start(owner, opponents=3)
    while not game.is_finished:
        event = person.decide(game.book.position, random)
        playing.tap(game, ROLL if isinstance(event, Roll) else event, game.version)
        if game.is_computers_turn:
            computer.take_due_turns()
            game = reread(game)
    assert game.claimed[game.winner] >= 3
    assert game.length == len(game.log) == len(game.book.steps)
    assert computer.waiting_since() is None
    assert PracticeReview.objects.get().game == game
    assert not Play.objects.exists()
    assert not LiveGame.objects.exists()


def test_the_server_stands_in_only_for_a_worker_that_is_late(owner, dice):
    dice("1111 1111 1111")
    game = play(start(owner), ROLL, STOP)
    PracticeGame.objects.update(played_at=timezone.now() + timedelta(seconds=1))
    computer.take_overdue_turns()
    assert reread(game).is_computers_turn
    PracticeGame.objects.update(played_at=timezone.now() - timedelta(seconds=2))
    computer.take_overdue_turns()
    assert not reread(game).is_computers_turn


def test_a_broken_game_holds_up_no_other(owner, member, caplog):
    broken, sound = (play(start(one), ROLL) for one in (owner, member))
    PracticeGame.objects.update(is_computers_turn=True, seat=1)
    PracticeGame.objects.filter(pk=broken.pk).update(log=[{"type": "stop"}])
    computer.take_due_turns()
    assert not reread(sound).is_computers_turn
    assert f"practice game {broken.pk}" in caplog.text


@pytest.mark.either_database
def test_a_game_is_its_accounts_alone(web, member):
    game = start(member)
    for page in ("", "scene/", "review/", "delete/"):
        assert web.get(game.get_absolute_url() + page).status_code == 404
    for form in ("tap/", "coach/", "delete/"):
        assert web.post(game.get_absolute_url() + form).status_code == 404
    assert Client().get(f"{game.get_absolute_url()}scene/").status_code == 404
    assert game.get_absolute_url() not in web.get("/practice/").text


def test_games_are_in_the_admin_and_go_with_their_account(db):
    game = won_game(make_user("solo"))
    staff = make_user("keeper", is_staff=True)
    rights = Permission.objects.filter(codename__in=["delete_user", "view_practicegame"])
    staff.user_permissions.set(rights)
    browser = Browser(staff)
    assert "Won" in browser.get("/admin/practice/practicegame/").text
    page = browser.get(f"/admin/practice/practicegame/{game.pk}/change/")
    assert "solo 3, Computer 0" in page.text
    browser.send(browser.open(f"/admin/auth/user/{game.account_id}/delete/"))
    assert not PracticeGame.objects.exists()
    assert not PracticeReview.objects.exists()
