import json
from datetime import date

import pytest

from tests.factories import api_as, log, player
from tracker.plays.drafts import SeatDraft

PLAYS = "/api/v1/clubs/crag/plays/"
SIMPLE = {"players": [{"name": "Ada", "winner": True}, {"name": "Ben"}]}


def ids(reply):
    return [play["id"] for play in reply.json()["results"]]


def test_a_reply_lists_seats_by_place(club, api):
    log(club, "Cy", "Di")
    seats = [
        {"player": player(club, "Cy").pk, "columns": []},
        {"name": "Ben", "columns_claimed": 2},
        {"name": "Ada", "winner": True, "columns": [8, 7, 6], "turn_order": 2},
    ]
    reply = api.post(PLAYS, {"played_on": "2025-03-14", "players": seats})
    play = reply.json()
    assert (reply.status_code, reply["Location"]) == (201, f"{PLAYS}{play['id']}/")
    assert [
        (s["name"], s["place"], s["columns_claimed"], s["columns"]) for s in play["players"]
    ] == [
        ("Ada", 1, 3, [6, 7, 8]),
        ("Ben", 2, 2, None),
        ("Cy", 3, 0, []),
    ]
    assert (play["version"], play["variant"], play["places_assigned"]) == (1, "standard", False)


def test_a_reply_can_be_put_back_unchanged_or_edited(club, api):
    url = f"{PLAYS}{log(club, SeatDraft('Vi', guest=True, columns_claimed=1), Ada=3, Ben=0).pk}/"
    play = api.get(url).json()
    assert api.put(url, play).json() == play
    play["players"][2]["columns_claimed"] = 2
    edited = api.put(url, play).json()
    assert [seat["name"] for seat in edited["players"]] == ["Ada", "Ben", "Vi"]
    assert api.put(url, play).status_code == 409


def test_put_needs_a_version_and_patch_changes_only_what_is_given(club, api):
    url = f"{PLAYS}{log(club, Ada=3, Ben=1, location='Attic').pk}/"
    before = api.get(url).json()
    assert api.put(url, SIMPLE).json()["errors"][0]["field"] == "version"
    assert api.patch(url, {"notes": "Close"}).json() == before | {"notes": "Close", "version": 2}
    assert api.patch(url, {"notes": "Stale", "version": 1}).status_code == 409


def test_delete_history_and_restore(club, api):
    url = f"{PLAYS}{log(club, 'Ada', 'Ben').pk}/"
    assert api.delete(f"{url}?version=7").status_code == 409
    assert api.delete(url, {"version": 7}).status_code == 409
    assert api.delete(url).status_code == 204
    assert api.get(url).status_code == 404
    assert api.post(f"{url}restore/").json()["version"] == 3
    history = api.get(f"{url}history/").json()["results"]
    assert [(step["action"], step["user"]) for step in history] == [
        ("restored", "olive"),
        ("deleted", "olive"),
        ("created", None),
    ]
    assert history[0]["content"]["players"][0]["name"] == "Ada"


def test_moving_within_the_day(club, api):
    first, second = log(club, "Ada", "Ben"), log(club, "Ben", "Ada")
    api.post(f"{PLAYS}{first.pk}/move/", {"direction": "later"})
    assert ids(api.get(PLAYS)) == [first.pk, second.pk]


def test_an_idempotency_key_is_the_senders_own(club, api, member):
    key = {"Idempotency-Key": "1"}
    first, again = (api.post(PLAYS, SIMPLE, headers=key).json() for _ in range(2))
    assert first == again
    assert api_as(member).post(PLAYS, SIMPLE, headers=key).json()["id"] != first["id"]


def test_filters(club, api):
    a = log(club, Ada=[6, 7, 8], Ben=0, on=date(2025, 3, 13))
    b = log(club, "Ben", "Ada", "Cy", on=date(2025, 3, 14))
    c = log(club, "Cy", "Ben", variant="jumping", on=date(2025, 3, 15))
    for query, expected in {
        f"player={player(club, 'Ada').pk}": [b, a],
        f"winner={player(club, 'Ada').pk}": [a],
        "variant=jumping": [c],
        "played_from=2025-03-14&played_to=2025-03-14": [b],
        "player_count=3": [b],
        "column=7": [a],
        "column=2": [],
    }.items():
        assert ids(api.get(f"{PLAYS}?{query}")) == [play.pk for play in expected], query


@pytest.mark.parametrize(
    "query",
    [
        *("player=999999", "winner=x", "variant=speed", "played_from=14.3.2025", "player_count=5"),
        *("column=13", "page_size=501", "page_size=0", "cursor=nonsense", "player=%00"),
    ],
)
def test_a_bad_filter_value_names_its_field(api, query):
    reply = api.get(f"{PLAYS}?{query}")
    assert (reply.status_code, reply.json()["errors"][0]["field"]) == (400, query.split("=")[0])


def test_paging_gives_each_play_of_one_day_once_while_more_arrive(club, api):
    plays = [log(club, "Ada", "Ben").pk for _ in range(25)]
    seen, url = [], f"{PLAYS}?page_size=10"
    while url:
        reply = api.get(url)
        seen, url = seen + ids(reply), reply.json()["next"]
        log(club, "Ada", "Ben")
    assert seen == plays[::-1]


@pytest.mark.parametrize(
    ("body", "field", "code"),
    [
        ({}, "players", "required"),
        ({**SIMPLE, "date": "2025-03-14"}, "date", "unknown_field"),
        ({"players": [{"name": "Ada"}, {"nam": "Ben"}]}, "players[1].nam", "unknown_field"),
        ({"players": [{"name": "Ada", "columns": [6, "x"]}]}, "players[0].columns[1]", "invalid"),
        ({"players": [{"name": "Ada"}, None]}, "players[1]", "null"),
        ({"players": [{"name": "Ada"}, {}]}, "players[1].name", "required"),
        ({"players": [{"name": "Ada"}, {"name": "Ben"}]}, "players", "no_winner"),
        ([], None, "invalid"),
    ],
)
def test_errors_are_problem_documents(api, body, field, code):
    reply = api.post(PLAYS, json.dumps(body), content_type="application/json")
    (error,) = reply.json()["errors"]
    assert (reply.status_code, reply["Content-Type"]) == (400, "application/problem+json")
    assert (error["field"], error["code"]) == (field, code)


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ("{", 400, "JSON parse error"),
        ("[" * 51 + "]" * 51, 400, "50 levels"),
        ("[" * 100_000, 400, "50 levels"),
        (" " * 1_100_000, 413, "1 MB"),
    ],
    ids=["broken", "deep", "very deep", "large"],
)
def test_limits_are_named(api, body, status, cause):
    reply = api.post(PLAYS, body, content_type="application/json")
    assert reply.status_code == status
    assert cause in reply.json()["detail"]


def test_reads_answer_304_until_something_changes(club, api):
    unchanged = {"If-None-Match": api.get(PLAYS)["ETag"]}
    assert api.get(PLAYS, headers=unchanged).status_code == 304
    log(club, "Ada", "Ben")
    assert api.get(PLAYS, headers=unchanged).status_code == 200


@pytest.mark.parametrize("query", ["player={ada}", "winner={ada}", "player={ben}&winner={ada}"])
def test_paging_through_one_players_plays_gives_each_once(club, api, query):
    own = [log(club, "Ada", "Ben", on=date(2025, 3, 1 + number % 2)) for number in range(7)]
    log(club, "Cy", "Ben")
    query = query.format(ada=player(club, "Ada").pk, ben=player(club, "Ben").pk)
    url, seen = f"/api/v1/clubs/crag/plays/?page_size=2&{query}", []
    while url:
        page = api.get(url).json()
        url, seen = page["next"], seen + [play["id"] for play in page["results"]]
    assert seen == [play.pk for play in sorted(own, key=lambda play: play.moment, reverse=True)]
