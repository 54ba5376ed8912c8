"""What reviewed games add up to, on a player's page and the leaderboard."""

import re
from dataclasses import replace
from datetime import timedelta

import pytest

from games.engine.findings import pooled_accuracy
from tests.factories import DAY, draft, log, player
from tests.reviews.games import invented_review, invented_seat, play_live
from tests.reviews.reading import words
from tracker.plays.drafts import SeatDraft
from tracker.plays.players import merge_players
from tracker.plays.recording import correct_play, delete_play, restore_play
from tracker.rankings.rounding import rounded
from tracker.reviews.career_chart import AccuracyChart
from tracker.reviews.careers import LATEST_GAMES, Career, ReviewedGame
from tracker.reviews.making import review_due_games

API = "/api/v1/clubs/crag"


def counted(api, query=""):
    rows = api.get(f"{API}/leaderboard/{query}").json()["results"]
    return {row["name"]: row["reviewed_games"] for row in rows if row["reviewed_games"]}


def correct(game, result):
    game.play.refresh_from_db()
    correct_play(game.play, result, None, game.play.version)


def career(*seats):
    return Career([ReviewedGame(1, DAY, seat) for seat in seats])


def test_accuracy_appears_with_the_fifth_game_and_moves_no_rating(
    club, web, api, admin_client, engine
):
    def rows():
        return {row["name"]: row for row in api.get(f"{API}/leaderboard/").json()["results"]}

    seats = [invented_seat(-0.25, error, early=error) for error in (0.02, 0.04, 0.06, 0.08, 0.3)]
    left = iter(seats)
    engine.side_effect = lambda steps: replace(
        invented_review(steps), seats=(next(left), invented_seat())
    )
    for day in range(4):
        play_live(club, played_on=DAY + timedelta(day))
    review_due_games()
    play_live(club, ["Ada", "Cy"], played_on=DAY + timedelta(9))
    before, ada = rows(), player(club, "Ada")
    assert (before["Ada"]["accuracy"], before["Ada"]["reviewed_games"]) == (None, 4)
    assert "accuracy" not in web.get("/c/crag/").text.lower()
    assert "Too soon to say" in web.get(ada.get_absolute_url()).text

    review_due_games()
    after, accuracy = rows(), pooled_accuracy(seats)
    assert (after["Ada"]["accuracy"], after["Ben"]["accuracy"]) == (pytest.approx(accuracy), None)
    assert [(row["rank"], row["rating"]) for row in after.values()] == [
        (row["rank"], row["rating"]) for row in before.values()
    ]
    assert f"accuracy {rounded(accuracy)} in 5 games" in words(web.get("/c/crag/").text)
    admin_page = admin_client.get("/admin/rankings/standing/?club=crag").text
    assert f"<td>{rounded(accuracy)}</td>" in re.sub(r"\s", "", admin_page)

    page = words(web.get(ada.get_absolute_url()).text)
    assert f"Accuracy {rounded(accuracy)} of 100, in 5 reviewed games" in page
    assert "Career luck −1.3 wins from the dice, in 5 games" in page
    assert "Tends to stop early" in page
    stated = api.get(f"{API}/players/{ada.pk}/stats/").json()["reviews"]
    assert (stated["games"], stated["luck"], stated["habit"]) == (5, -1.25, "early")
    assert [one["error"] for one in stated["latest"]] == [0.08, 0.06, 0.04, 0.02, 0.3]
    assert counted(api, f"?played_from={DAY + timedelta(3)}") == {"Ada": 2, "Ben": 1, "Cy": 1}


def test_a_player_with_no_reviewed_game_sees_nothing_of_it(club, web, api):
    log(club, "Ada", "Ben")
    ada = player(club, "Ada")
    assert "accuracy" not in web.get(ada.get_absolute_url()).text.lower()
    assert api.get(f"{API}/players/{ada.pk}/stats/").json()["reviews"] is None


def test_friendlies_and_deleted_plays_do_not_count(club, game, api):
    log(club, "Ada", "Ben")
    play_live(club, rated=False)
    review_due_games()
    assert counted(api) == {"Ada": 1, "Ben": 1}
    delete_play(game.play, None)
    assert counted(api) == {}
    restore_play(game.play, None)
    assert counted(api) == {"Ada": 1, "Ben": 1}
    correct(game, replace(draft("Ben", "Ada"), rated=False))
    assert counted(api) == {}


@pytest.mark.parametrize(
    ("result", "credited"),
    [
        (draft("Ben", "Ada", notes="As it was"), {"Ada": 1, "Ben": 1}),
        (draft("Ben", "Cy"), {"Ben": 1}),
        (draft("Ada", "Ben"), {}),
        (draft("Ben", "Ada", variant="jumping"), {}),
    ],
    ids=["notes", "another player", "another winner", "other rules"],
)
def test_a_corrected_play_counts_for_those_whose_result_stands(club, game, api, result, credited):
    log(club, "Ada", "Ben")
    correct(game, result)
    assert counted(api) == credited


def test_a_merge_joins_careers(club, game, api):
    visit = play_live(club, [SeatDraft("Visitor", guest=True), "Ben"])
    review_due_games()
    merge_players(visit.players[0], player(club, "Ada"), None)
    assert counted(api) == {"Ada": 2, "Ben": 2}


def test_a_game_without_a_decision_gives_no_accuracy(club, web, api, engine):
    seats = (invented_seat(decisions=0), invented_seat())
    engine.side_effect = lambda steps: replace(invented_review(steps, {}), seats=seats)
    game = play_live(club)
    review_due_games()
    assert counted(api) == {"Ben": 1}
    assert api.get(f"{API}/live/{game.pk}/review/").json()["seats"][0]["accuracy"] is None
    assert "There was no choice to make" in web.get(game.play.get_absolute_url()).text


@pytest.mark.parametrize(
    ("early", "late", "games", "habit"),
    [
        (0.1, 0, 4, None),
        (0.1, 0.04, 5, "early"),
        (0.01, 0.03, 5, "late"),
        (0.1, 0.06, 5, "balanced"),
        (0.015, 0, 5, "balanced"),
    ],
)
def test_a_habit_must_be_clear_and_matter(early, late, games, habit):
    assert career(*[invented_seat(early=early, late=late)] * games).habit == habit


@pytest.mark.parametrize("errors", [[0], [50], [0, 0.1, 50] * LATEST_GAMES])
def test_the_chart_holds_every_dot(errors):
    chart = AccuracyChart(career(*(invented_seat(error=error) for error in errors)))
    heights = [y for _level, y in chart.levels]
    assert len(chart.dots) == min(len(errors), LATEST_GAMES)
    assert all(min(heights) <= dot.y <= max(heights) for dot in chart.dots)
