import re

import pytest

from games.engine.findings import NEAR_TIE, Analysis, Option
from games.events import Move
from tests.once.browsing import Browser
from tests.practice.table import ROLL, STOP, play, reread, start, tap, won_game
from tracker.practice import coach
from tracker.practice.moments import Moment

pytestmark = pytest.mark.either_database


@pytest.fixture
def answered(owner, dice):
    """Olive has stopped after step 3, and the computer has rolled three times and gone bust."""
    dice("1111 1234 6666 1111")
    return play(start(owner), ROLL, STOP, ROLL, Move((3, 7)), ROLL, ROLL)


def news(page):
    return re.search(r'<span>([^<]*)</span>\s*</p>\s*<div id="notices"', page.text)[1]


def link(page, name):
    found = re.search(rf'id="{name}"[^>]*href="([^"]*)"', page.text)
    return found and found[1]


def test_without_scripts_the_computer_is_followed_roll_by_roll(web, answered):
    page, told = web.get(f"{answered.get_absolute_url()}?step=0"), []
    skip = link(page, "skip")
    while following := link(page, "next-roll"):
        told.append(news(page))
        page = web.get(following)
    assert told == ["olive stopped.", "Computer climbed 3 + 7.", "Computer climbed 12 + 12."]
    for last in (page, web.get(skip)):
        assert news(last) == "Bust! Computer lost 4 steps."
        assert "olive to roll" in last.text
        assert "Computer climbed 3 + 7." in last.text


def test_the_recap_tells_nothing_before_the_board_does(answered):
    (turn,) = Moment(answered, 4).latest_turns
    assert [scene.news for scene in turn.scenes] == ["Computer climbed 3 + 7."]
    assert Moment(answered, 3).latest_turns == []


def test_a_page_that_waits_for_the_computer_reloads_itself(web, owner, dice):
    dice("1111 1234")
    address = play(start(owner), ROLL, STOP, ROLL).get_absolute_url()
    assert 'http-equiv="refresh"' not in web.get(f"{address}?step=3").text
    for waiting in (web.get(f"{address}?step=4"), web.get(f"{address}?step=junk")):
        assert 'http-equiv="refresh"' in waiting.text
        assert news(waiting) == "olive stopped."


def test_a_second_tab_hears_of_a_step_and_else_costs_little(
    web, answered, dice, django_assert_max_num_queries
):
    address = f"{answered.get_absolute_url()}scene/?step={answered.length}"
    stamp = re.search(r'data-stamp="([^"]*)"', web.get(address).text)[1]
    with django_assert_max_num_queries(3):
        assert web.get(address, headers={"If-None-Match": f'"{stamp}"'}).status_code == 304
    dice("1234")
    tap(web, answered, "roll")
    assert "olive chooses" in web.get(address, headers={"If-None-Match": f'"{stamp}"'}).text


def test_a_tap_whose_reply_was_lost_is_answered_again(web, owner, dice):
    game = start(owner)
    dice("1111")
    first, again = (tap(web, game, "roll", key="k", version=1).json() for _ in range(2))
    assert first["outcome"] == again["outcome"] == f"/practice/{game.pk}/?version=3"
    assert 'data-version="3"' in first["update"]
    assert reread(game).length == 2


def test_a_won_game_offers_its_review_and_another_game(owner):
    game, browser = won_game(owner, level="hard"), Browser(owner)
    page = browser.get(game.get_absolute_url())
    assert "You win!" in page.text
    assert link(page, "result") == f"/practice/{game.pk}/review/"
    assert "Won 3–0" in browser.get("/practice/").text
    browser.send(browser.open(game.get_absolute_url(), "practice"))
    assert list(owner.practice_games.values_list("level", flat=True)) == ["hard", "hard"]


@pytest.mark.parametrize(
    ("choice", "rolled", "best", "other", "gap", "tone", "verdict"),
    [
        (STOP, "", STOP, ROLL, 0.1, "best", "A good time to stop."),
        (STOP, "", ROLL, STOP, 0.1, "tip", "One more roll was worth the risk."),
        (STOP, "", ROLL, STOP, NEAR_TIE / 2, "close", "A close call, and your choice is fine."),
        (ROLL, "6666", ROLL, STOP, 0.1, "best", "Rolling again was right."),
        (ROLL, "5555", ROLL, STOP, 0.1, "best", "Rolling was right. Just bad luck!"),
        (ROLL, "6666", STOP, ROLL, 0.1, "tip", "That worked! Stopping was better, though."),
        (ROLL, "5555", STOP, ROLL, 0.1, "tip", "Bad luck. Stopping was better there."),
    ],
)
def test_the_coach_judges_the_choice_and_not_the_dice(
    owner, dice, monkeypatch, choice, rolled, best, other, gap, tone, verdict
):
    options = (Option(best, 0.6), Option(other, 0.6 - gap))
    monkeypatch.setattr(coach, "_analysis", lambda position: Analysis((0.6, 0.4), options))
    dice(f"1234 6666 {rolled}")
    game = play(start(owner), ROLL, Move((3, 7)), ROLL, choice)
    comment = coach.comment_on(game, coach.latest_decision(game))
    assert (comment.tone, comment.verdict) == (tone, verdict)
    assert "60%" in comment.chances


def test_the_coach_speaks_of_no_risk_where_there_was_none(owner, dice, monkeypatch):
    options = (Option(ROLL, 0.6), Option(STOP, 0.5))
    monkeypatch.setattr(coach, "_analysis", lambda position: Analysis((0.6, 0.4), options))
    dice("1234")
    game = play(start(owner), ROLL, Move((3, 7)), STOP)
    assert coach.comment_on(game, coach.latest_decision(game))[1:] == (
        "One more roll had no risk at all.",
        "To win: 60% that way, 50% your way.",
    )


def test_a_first_roll_and_an_only_move_are_no_decisions(owner, dice):
    dice("1111")
    game = start(owner)
    assert coach.latest_decision(game) is None
    assert coach.latest_decision(play(game, ROLL)) is None


def test_the_coach_speaks_after_a_decision_and_only_when_on(web, owner, dice):
    dice("1234")
    game = play(start(owner, has_coach=True), ROLL)
    address = game.get_absolute_url()
    assert "to win" not in web.get(address).text.lower()
    reply = tap(web, game, "move", key="k", columns="7 3").json()
    assert "data-owes-comment" in reply["update"]
    stamp = re.search(r'data-stamp="([^"]*)"', reply["update"])[1]
    scene = web.get(f"{address}scene/", headers={"If-None-Match": f'"{stamp}"'})
    assert "to win" in scene.text.lower()
    assert 'id="coach"' not in web.post(f"{address}coach/", follow=True).text
