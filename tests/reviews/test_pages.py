"""A review on its play's page, and in the API and the admin."""

import re
from dataclasses import replace
from html import unescape

import pytest
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils import translation

from games.engine import scope
from games.engine.findings import RollAgain
from games.events import Claim, ClaimsOnly, Move, Roll, Stop
from games.logbook import Logbook, Undo
from games.position import Position
from games.variants import STANDARD
from tests.factories import player
from tests.reviews.games import SHORT_GAME, TIMID_TURN, invented_review, invented_seat, play_live
from tests.reviews.reading import words
from tracker.live.playback import Playback
from tracker.live.scoring import enter
from tracker.plays.players import anonymise_player
from tracker.plays.recording import delete_play
from tracker.reviews.making import review_due_games
from tracker.reviews.presenting import review_context
from tracker.reviews.wording import choice_in_words, seat_in_words

pytestmark = pytest.mark.either_database

STEPS = Logbook(Position.opening(STANDARD, 2)).after_all(SHORT_GAME).steps


def address(game):
    return f"/api/v1/clubs/crag/live/{game.pk}/review/"


def presented(costs, steps=STEPS):
    replay = Playback(["Ada", "Ben"], Logbook(steps[0].before, steps=steps), 0)
    context = review_context(invented_review(steps, costs), replay)
    return context | {"request": HttpRequest()}


@pytest.mark.parametrize(
    ("choice", "said"),
    [
        (Stop(), "Stop"),
        (RollAgain(), "Roll again"),
        (Move((6,)), "Move on 6"),
        (Move((7, 7)), "Move twice on 7"),
        (Move((6, 8)), "Move on 6 and 8"),
    ],
)
def test_a_choice_in_words(choice, said):
    assert choice_in_words(choice) == said


@pytest.mark.parametrize(
    ("luck", "error", "said"),
    [
        (0.384, 0.12, "The dice gave 38 points to Ada, and decisions cost 12."),
        (0.01, 0.004, "The dice gave 1 point to Ada, and decisions cost next to nothing."),
        (-1.2, 0.01, "The dice took 120 points from Ada, and decisions cost 1."),
        (-0.01, 0, "The dice took 1 point from Ada, and decisions cost next to nothing."),
        (-0.004, 0.01, "The dice were even for Ada, and decisions cost 1 point."),
        (0, 0, "The dice were even for Ada, and decisions cost next to nothing."),
    ],
)
def test_a_players_sentence(luck, error, said):
    assert seat_in_words("Ada", invented_seat(luck, error)) == said


def test_the_three_costliest_are_shown_and_no_near_tie():
    ada, ben = presented({2: 0.009, 5: 0.02, 7: 0.3, 9: 0.011, 11: 0.1})["review"].accounts
    assert ada.second_tries == []
    assert [(one.index, one.turn, one.cost) for one in ben.second_tries] == [
        (7, 2, 30),
        (11, 2, 10),
        (5, 2, 2),
    ]


def test_the_order_of_the_buttons_gives_nothing_away():
    ada, ben = presented({1: 0.2, 2: 0.1, 5: 0.1})["review"].accounts
    moving, stopping, rolling = [*ada.second_tries, *ben.second_tries]
    assert [one.words for one in moving.offered] == ["Move on 6 and 8", "Move twice on 7"]
    for moment in (stopping, rolling):
        assert [one.words for one in moment.offered] == ["Roll again", "Stop"]
    assert (stopping.offered[0].is_best, rolling.offered[0].is_best) == (True, False)
    assert [one.style for one in moving.board.pieces] == ["preview chosen better"] * 2


def test_a_turning_point_that_was_a_choice_can_be_tried_again():
    steps = STEPS[1:]  # which puts a move at the invented turning point
    assert not presented({}, steps)["review"].turning_point.second_try
    page = render_to_string("reviews/review.html", presented({3: 0.1}, STEPS[2:]))
    assert "There was another way to play it." in page
    ids = re.findall(r'\bid="([^"]+)"', page)
    assert len(ids) == len(set(ids)) > 8


@pytest.mark.parametrize(("costs", "news"), [({}, "Ben climbed 2 + 2."), ({4: 0.1}, "Ben rolled.")])
def test_a_turning_roll_is_shown_with_its_move_unless_that_was_a_mistake(costs, news):
    assert presented(costs)["review"].turning_point.after.news == news


def test_a_total_past_a_hundred_is_explained():
    context, said = presented(None), "a total can pass 100"
    assert said not in render_to_string("reviews/summary.html", context)
    findings = replace(context["review"].findings, seats=(invented_seat(error=1.5),) * 2)
    context = review_context(findings, context["replay"])
    assert said in render_to_string("reviews/summary.html", context)


def test_drawings_keep_their_decimal_points_in_any_language():
    with translation.override("de"):
        page = render_to_string("reviews/review.html", presented(None))
    assert re.search(r'class="star"[^>]*translate\(88\.9\)', page)
    assert not re.search(r'(width|x)="[^"]*[,\s][^"]*"', page.replace("viewBox", ""))


def test_the_page_the_api_and_the_admin_tell_the_same(game, web, api, admin_client):
    sentence = "The dice took 44 points from Ada, and decisions cost 6."
    page = words(web.get(f"{game.play.get_absolute_url()}?step=4").text)
    assert sentence in page
    assert "Ada 20% Ben 80%" in page
    assert "In turn 2, this took Ben’s chance of winning from 50% to 80%." in page
    assert "Turn 1: roll or stop? 6 points" in page
    assert "Roll again best 55% Stop played 49%" in page
    assert "Every choice was the best, or very near it." in page
    assert "Who had the luck?" not in page
    assert sentence in admin_client.get(f"/admin/reviews/review/{game.review.pk}/change/").text
    assert scope.VERSION in admin_client.get("/admin/reviews/review/").text

    review = api.get(address(game)).json()
    assert (review["engine"], review["win_chances"][4]) == (scope.VERSION, [0.2, 0.8])
    assert [(one["name"], one["luck"], one["error"]) for one in review["seats"]] == [
        ("Ada", -0.44, 0.06),
        ("Ben", 0.44, 0),
    ]
    (decision,) = review["decisions"]
    assert decision["best"] == {"event": {"type": "roll"}, "win_chance": 0.55}
    assert decision["chosen"]["event"] == {"type": "stop"}
    assert (decision["step"], decision["cost"], decision["mistake"]) == (2, 0.06, True)


def test_the_engines_own_review_adds_up(club, web, api):
    game = play_live(club)
    review_due_games()
    review = api.get(address(game)).json()
    opening, result = review["win_chances"][0], review["win_chances"][-1]
    assert result == [0, 1]
    for seat, start, end in zip(review["seats"], opening, result, strict=True):
        parts = start + seat["luck"] - seat["error"] + seat["gifts"] + seat["remainder"]
        assert parts == pytest.approx(end)
    assert "points to Ben" in web.get(game.play.get_absolute_url()).text


def test_a_step_of_the_replay_comes_without_the_other_boards(game, web):
    page = web.get(f"{game.play.get_absolute_url()}?step=4&stepping").text
    assert (page.count('class="board'), "Ada 20% Ben 80%" in words(page)) == (1, True)


def test_while_it_is_being_made(club, web, api):
    game = play_live(club)
    reply = api.get(address(game))
    assert (reply.status_code, reply["Retry-After"]) == (202, "2")
    assert reply.json()["detail"] in web.get(game.play.get_absolute_url()).text
    assert f"{game.play.get_absolute_url()}#review" in web.get(game.get_absolute_url()).text


def test_when_making_it_failed(club, web, api, engine):
    game, engine.side_effect = play_live(club), MemoryError
    review_due_games()
    reply = api.get(address(game))
    assert (reply.status_code, reply.json()["errors"][0]["code"]) == (503, "review_failed")
    assert "The review could not be made." in web.get(game.play.get_absolute_url()).text


@pytest.mark.parametrize(
    ("options", "code", "said"),
    [
        ({"variant": "jumping"}, "not_covered", "Jumping and Forced move games have no review"),
        ({"variant": "forced-move"}, "not_covered", "Forced move games have no review"),
        ({"mode": "claims", "events": [Claim(0, (6, 7, 8))]}, "not_followed", "its rolls were not"),
        ({"events": [*TIMID_TURN, ClaimsOnly(), Claim(0, (2, 3, 4))]}, "not_followed", "its rolls"),
    ],
)
def test_a_game_with_no_review_says_why(club, web, api, options, code, said):
    game = play_live(club, **options)
    reply = api.get(address(game))
    assert (reply.status_code, reply.json()["errors"][0]["code"]) == (404, code)
    assert said in reply.json()["detail"]
    assert reply.json()["detail"] in web.get(game.play.get_absolute_url()).text
    assert "#review" not in web.get(game.get_absolute_url()).text


def test_there_is_no_advice_until_the_game_is_over(game, web, api):
    game = enter(game, Undo(), game.version, None)
    game = enter(game, Roll((1, 1, 1, 1)), game.version, None)
    reply = api.get(address(game))
    assert (reply.status_code, reply.json()["errors"][0]["code"]) == (409, "not_finished")
    for page in (game.get_absolute_url(), game.play.get_absolute_url()):
        assert not re.search(r"#review|chance.to.win|winning chance", web.get(page).text, re.I)


def test_a_deleted_play_shows_no_review(game, web, api):
    delete_play(game.play, None)
    assert api.get(address(game)).json()["errors"][0]["code"] == "play_deleted"
    assert "The dice" not in web.get(game.play.get_absolute_url()).text


def test_names_stay_text_and_follow_anonymising(club, owner, web, api, admin_client, engine):
    trap = "<script>%(cost)d</script>"
    game = play_live(club, ["Ada", trap])
    review_due_games()
    pages = [game.play.get_absolute_url(), f"/admin/reviews/review/{game.review.pk}/change/"]
    for reply in (web.get(pages[0]), admin_client.get(pages[1])):
        assert trap not in reply.text
        assert f"The dice gave 44 points to {trap}" in unescape(reply.text)
    anonymise_player(player(club, "Ada"), owner)
    for reply in (web.get(pages[0]), admin_client.get(pages[1]), api.get(address(game))):
        assert ("Ada" in reply.text, "Anonymous" in reply.text) == (False, True)
