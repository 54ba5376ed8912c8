from http import HTTPStatus

import pytest

from tests.factories import at_once, log, make_season, player, start_live
from tracker.web.problems import MOST_ERRORS

CLUB = "/api/v1/clubs/crag/"


def matching(etag):
    return {"headers": {"If-Match": etag}}


@pytest.mark.parametrize("thing", ["play", "player", "season", "club"])
def test_a_write_needs_the_etag_in_if_match_to_be_current(club, api, thing):
    play = log(club, "Ada", "Ben")
    url, field = {
        "play": (f"{CLUB}plays/{play.pk}/", "notes"),
        "player": (f"{CLUB}players/{player(club, 'Ada').pk}/", "name"),
        "season": (f"{CLUB}seasons/{make_season(club).pk}/", "name"),
        "club": (CLUB, "name"),
    }[thing]
    etag = api.get(url, headers={"Accept-Encoding": "gzip"})["ETag"]
    assert api.patch(url, {field: "First"}, **matching(f'"other", {etag}')).status_code == 200
    late = api.patch(url, {field: "Second"}, **matching(etag))
    assert (late.status_code, late.json()["errors"][0]["code"]) == (412, "precondition_failed")
    assert api.get(url).json()[field] == "First"
    assert api.patch(url, {field: "Third"}, **matching("*")).status_code == 200


def test_if_match_guards_deleting_and_actions(club, api):
    url, game = f"{CLUB}plays/{log(club, 'Ada', 'Ben').pk}/", start_live(club, "app")
    for stale in ('"stale"', "unquoted", ""):
        assert api.delete(url, **matching(stale)).status_code == 412
    assert api.delete(url, **matching(api.get(url)["ETag"])).status_code == 204
    assert api.delete(url, **matching("*")).status_code == 404
    assert api.post(f"{CLUB}leaderboard/", **matching('"stale"')).status_code == 405

    url, roll = f"{CLUB}live/{game.pk}/", {"type": "roll", "version": game.version}
    assert api.post(f"{url}events/", roll, **matching('"stale"')).status_code == 412
    assert api.post(f"{url}events/", roll, **matching(api.get(url)["ETag"])).status_code == 200


def test_of_two_writes_with_one_etag_one_is_made(transactional_db, club, api):
    url = f"{CLUB}plays/{log(club, 'Ada', 'Ben').pk}/"
    etag, statuses = api.get(url)["ETag"], []

    def write(notes):
        return lambda: statuses.append(
            api.patch(url, {"notes": notes}, **matching(etag)).status_code
        )

    at_once(write("One"), write("Other"))
    assert sorted(statuses) == [200, 412]


@pytest.mark.parametrize(
    "body",
    [
        {str(number): 0 for number in range(90_000)},
        {"x" * 900_000: 0},
        {"variant": "x" * 900_000, "players": []},
    ],
    ids=["many fields", "long field", "long value"],
)
def test_a_large_mistake_gets_a_small_reply(api, body):
    reply = api.post(f"{CLUB}plays/", body)
    errors = reply.json()["errors"]
    assert reply.status_code == 400
    assert len(reply.content) < 10_000
    assert (errors[-1]["code"] == "more_errors") == (len(body) > MOST_ERRORS)


def test_the_413_keeps_its_name_where_python_has_another(api, monkeypatch):
    monkeypatch.setattr(HTTPStatus(413), "phrase", "Content Too Large")
    monkeypatch.setattr(HTTPStatus(413), "_name_", "CONTENT_TOO_LARGE")
    problem = api.post(f"{CLUB}plays/", {"notes": "x" * 2**21}).json()
    assert problem["title"] == "Request Entity Too Large"
    assert problem["errors"][0]["code"] == "request_entity_too_large"
