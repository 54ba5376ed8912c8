import pytest
from django.core.management import call_command

from tests.factories import api_as, log, make_club, player
from tracker.plays.drafts import SeatDraft

PLAYERS = "/api/v1/clubs/crag/players/"


def listed(reply, key="name"):
    return [row[key] for row in reply.json()["results"]]


def test_the_schema_is_valid_and_has_no_warnings(tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yaml")
    assert "/api/v1/clubs/{club}/plays/" in (tmp_path / "schema.yaml").read_text()


def test_variants(client, db):
    variants = client.get("/api/v1/variants/").json()["results"]
    assert [variant["columns_to_win"] for variant in variants] == [3, 4, 5, 3, 3]


def test_clubs_are_listed_as_far_as_the_token_reaches(club, owner, api, client):
    make_club("open", is_public=True)
    make_club("secret")
    assert api.post("/api/v1/clubs/", {"slug": "mine", "name": "Mine"}).status_code == 201
    limited = api_as(owner, club=club)
    assert listed(api.get("/api/v1/clubs/"), "slug") == ["crag", "open", "mine"]
    assert listed(limited.get("/api/v1/clubs/"), "slug") == ["crag", "open"]
    assert listed(client.get("/api/v1/clubs/"), "slug") == ["open"]
    assert limited.get("/api/v1/clubs/mine/plays/").status_code == 404
    assert limited.post("/api/v1/clubs/", {"slug": "more", "name": "More"}).status_code == 403


@pytest.mark.parametrize("bad", [{"timezone": "Mars/Olympus"}, {"slug": "A b"}, {"name": "\x07"}])
def test_a_club_is_checked(api, bad):
    assert api.patch("/api/v1/clubs/crag/", bad).json()["errors"][0]["field"] in bad


def test_a_players_whole_life(club, api, member):
    url = f"{PLAYERS}{api.post(PLAYERS, {'name': 'Ada'}).json()['id']}/"
    changed = api.patch(url, {"name": "Adah", "retired": True, "account": "max"}).json()
    assert (changed["name"], changed["retired"], changed["account"]) == ("Adah", True, "max")
    assert api_as(member).put(url, changed).json() == changed
    assert api_as(member).patch(url, {"account": "olive"}).status_code == 403
    assert api.post(PLAYERS, {"name": "ADAH"}).json()["errors"][0]["code"] == "name_taken"
    assert api.post(f"{url}anonymise/").json()["name"].startswith("Anonymous")
    assert api.delete(url).status_code == 204
    assert listed(api.get(PLAYERS)) == []


def test_guests_are_listed_only_when_asked_for(club, api):
    log(club, "Ada", SeatDraft("Vi", guest=True))
    assert listed(api.get(PLAYERS)) == listed(api.get(f"{PLAYERS}?name=ADA")) == ["Ada"]
    assert listed(api.get(f"{PLAYERS}?guest=true")) == ["Vi"]
    assert api.get(f"{PLAYERS}?retired=perhaps").status_code == 400


def test_merge(club, api):
    log(club, "Ada", "Ben")
    log(club, "Adah", "Ben")
    into = {"into": player(club, "Ada").pk}
    assert api.post(f"{PLAYERS}{player(club, 'Adah').pk}/merge/", into).json()["name"] == "Ada"
    assert api.post(f"{PLAYERS}{player(club, 'Ben').pk}/merge/", into).status_code == 400


def test_other_origins_may_read_but_get_no_cookies_honoured(public_club, client):
    reply = client.get(PLAYERS, headers={"Origin": "https://rankings.example"})
    assert reply["Access-Control-Allow-Origin"] == "*"
    assert "Access-Control-Allow-Credentials" not in reply
