"""POST /api/v1/analysis/. The figures move with the weights, so only what must hold is checked."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.factories import api_as
from tests.live.table import Table
from tracker.api import analysis
from tracker.environment import RateLimit

pytestmark = pytest.mark.either_database

URL = "/api/v1/analysis/"
NEARLY = [{"banked": {"7": 11}, "columns": [6, 8]}, {"banked": {"4": 1}, "columns": [2]}]


def analysed(api, **position):
    reply = api.post(URL, {"players": NEARLY, **position})
    assert reply.status_code == 200, reply.text
    assert sum(reply.json()["win_chances"]) == pytest.approx(1, abs=1e-4)
    return reply.json()


def events(answer):
    return [option["event"] for option in answer["options"]]


def test_a_turn_begins_with_a_roll(api):
    assert events(analysed(api)) == [{"type": "roll"}]


def test_a_stop_that_wins_is_certain(api):
    answer = analysed(api, climbers={"7": 13}, dice=None)
    assert events(answer) == [{"type": "stop"}, {"type": "roll"}]
    assert answer["win_chances"] == [1, 0]


def test_chances_are_by_seat_whoever_moves(api):
    answer = analysed(api, players=NEARLY[::-1], seat=1, dice=[3, 4, 3, 4])
    assert events(answer)[0] == {"type": "move", "columns": [7, 7]}
    assert answer["win_chances"] == [0, 1]


def test_a_bust_has_no_options_and_the_chances_of_the_next_turn(api):
    bust = analysed(api, climbers={"7": 12}, dice=[1, 1, 1, 1])
    assert bust == {"options": [], "win_chances": analysed(api, seat=1)["win_chances"]}


def test_a_live_games_state_can_be_sent_and_the_answer_played(api):
    table = Table(api, seats=("Ada", "Ben", "Cy"), variant="four-columns")
    state = table.send("roll", dice=[5, 3, 4, 2])
    terms = {name: state[name] for name in ("variant", "seat", "climbers", "dice", "players")}
    answer = analysed(api, **terms)
    chances = [option["win_chance"] for option in answer["options"]]
    assert sorted(event["columns"] for event in events(answer)) == state["moves"]
    assert chances == sorted(chances, reverse=True)
    assert table.send(**events(answer)[0])["phase"] == "roll_or_stop"


@pytest.mark.parametrize(
    ("position", "field", "said"),
    [
        ({"players": [{}]}, "players", "Standard is for 2 to 4 players, not 1."),
        ({"players": [{}] * 3, "variant": "five-columns"}, "players", "for 2 players, not 3"),
        ({"variant": "jumping"}, "variant", "does not know the rules of Jumping"),
        ({"seat": 2}, "seat", "The seats are 0 to 1."),
        ({"seat": -1}, "seat", "The seats are 0 to 1."),
        ({"players": [{"columns": [13]}, {}]}, "players[0].columns", "no column 13"),
        ({"players": [{"columns": [2]}] * 2}, "players[1].columns", "2 is claimed twice"),
        ({"players": [{"columns": [2, 3, 4]}, {}]}, "players[0].columns", "The game is over"),
        ({"players": [{}, {"banked": {"2": 3}}]}, "players[1].banked", "has claimed it"),
        ({"players": [{}, {"banked": {"2": -1}}]}, "players[1].banked", "nothing is at -1"),
        ({"players": [{"banked": {"2": 1}}, NEARLY[1]]}, "players[0].banked", "2 is claimed"),
        ({"players": [{"bank": {}}, {}]}, "players[0].bank", "no such field"),
        ({"climbers": {"seven": 1}}, "climbers", "not 'seven'"),
        ({"climbers": {"7": 14}}, "climbers", "Column 7 has 13 spaces"),
        ({"climbers": {"7": 11}}, "climbers", "above its marker at 11"),
        ({"climbers": {"6": 1}}, "climbers", "Column 6 is claimed"),
        ({"climbers": dict.fromkeys("3459", 1)}, "climbers", "only three climbers"),
        ({"dice": []}, "dice", "A roll is four dice"),
        ({"dice": [1, 2, 3, 7]}, "dice", "each from 1 to 6"),
    ],
)
def test_an_impossible_position_says_why(api, position, field, said):
    reply = api.post(URL, {"players": NEARLY, **position})
    (error,) = reply.json()["errors"]
    assert (reply.status_code, error["field"]) == (400, field)
    assert said in error["detail"]


def test_it_needs_an_account_and_writes_nothing(client, owner):
    assert client.post(URL, {"players": NEARLY}, "application/json").status_code == 401
    reader = api_as(owner, read_only=True)
    with CaptureQueriesContext(connection) as queries:
        analysed(reader)
    assert [query["sql"].split()[0] for query in queries] == ["SELECT"]


def test_it_has_a_limit_of_its_own_which_goes_with_the_apis(api, settings, monkeypatch):
    monkeypatch.setattr(analysis, "ANALYSIS_RATE", RateLimit(2, 60))
    settings.API_RATE = RateLimit(100, 60)
    replies = [api.post(URL, {"players": NEARLY}) for _ in range(3)]
    assert [reply.status_code for reply in replies] == [200, 200, 429]
    assert "2 analyses in 60 seconds" in replies[-1].json()["detail"]
    assert int(replies[-1]["Retry-After"]) > 0
    assert api.get("/api/v1/variants/").status_code == 200
    settings.API_RATE = None
    analysed(api)
