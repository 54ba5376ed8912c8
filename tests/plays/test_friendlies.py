"""A friendly is listed, but never counted."""

import json
from dataclasses import replace

import pytest

from tests.factories import DAY, form_data, log, player
from tracker.plays import history, recording
from tracker.plays.drafts import PlayDraft
from tracker.plays.models import Change
from tracker.rankings.rating.verifying import first_difference

API = "/api/v1/clubs/crag"
SEATS = [{"name": "Ada", "winner": "on"}, {"name": "Ben"}]


def listed(client, **query):
    return [play["id"] for play in client.get(f"{API}/plays/", query).json()["results"]]


def test_changing_only_whether_a_play_is_rated_rates_again(club):
    first, _second = log(club, "Ada", "Ben"), log(club, "Ben", "Cy")
    for rated, seats in ((False, 2), (True, 4)):
        first = recording.correct_play(first, replace(PlayDraft.of(first), rated=rated), None)
        assert (club.rated_seats.count(), first_difference(club)) == (seats, None)
    assert history.steps_of(first)[1].differences == ["Rated: yes → no"]


def test_the_api_rates_by_default_and_a_put_keeps_it(public_club, api, client):
    players = [{"name": "Ada", "winner": True}, {"name": "Ben"}]
    assert api.post(f"{API}/plays/", {"players": players}, format="json").json()["rated"]
    made = api.post(f"{API}/plays/", {"players": players, "rated": False}, format="json").json()
    assert {(s["win_chance"], s["rating_change"]) for s in made["players"]} == {(0.5, 0)}
    address, body = f"{API}/plays/{made['id']}/", {"players": players, "version": 1, "notes": "x"}
    assert api.put(address, body, format="json").json()["rated"] is False
    assert client.get(address).json()["rated"] is False
    assert listed(client, rated="false") == [made["id"]]


def test_an_old_log_entry_is_of_a_rated_play(club, api):
    play = log(club, "Ada", "Ben")
    recording.delete_play(play, None)
    for change in Change.objects.filter(kind="play"):
        del change.content["rated"]
        change.save()
    assert api.get(f"{API}/plays/{play.pk}/history/").json()["results"][0]["content"]["rated"]
    assert '"rated": true' in json.dumps(api.get(f"{API}/changes/").json())
    assert recording.restore_play(play, None).rated


def test_the_form_logs_a_friendly_and_keeps_it_for_the_next(club, web):
    reply = web.post("/c/crag/plays/new/", form_data(*SEATS, friendly="on", another=""))
    assert not club.plays.get().rated
    assert web.get(reply.url).context["form"]["friendly"].value()
    web.post("/c/crag/plays/new/", form_data(*SEATS))
    assert club.plays.latest("pk").rated


def test_a_stale_form_takes_up_that_a_play_has_become_a_friendly(club, web):
    play = log(club, "Ada", "Ben")
    recording.correct_play(play, replace(PlayDraft.of(play), rated=False), None)
    reply = web.post(f"/c/crag/plays/{play.pk}/edit/", form_data(*SEATS, version=1, notes="Mine"))
    assert reply.context["form"]["friendly"].value()


def test_a_club_with_only_friendlies_lists_them_everywhere(club, web, api):
    play = log(club, Ada=[2, 7, 12], Ben=0, rated=False)
    ada = player(club, "Ada")
    for path in ("plays/", f"nights/{DAY}/", f"players/{ada.pk}/", f"plays/?winner={ada.pk}"):
        assert f"/plays/{play.pk}/" in web.get(f"/c/crag/{path}").text, path
    for path in ("", "columns/"):
        assert "Only friendlies so far" in web.get(f"/c/crag/{path}").text
    assert "chance" not in web.get(f"/c/crag/plays/{play.pk}/?saved").text
    night = api.get(f"{API}/nights/{DAY}/").json()
    assert (night["plays"], night["friendlies"], night["players"]) == (0, 1, [])
    assert night["headline"] == "Only friendlies that day"
    assert "friendly" in play.summary


def test_a_players_plays_include_friendlies_page_by_page(club, api):
    plays = [log(club, "Ada", "Ben", rated=rated).pk for rated in (True, False, True)]
    log(club, "Cy", "Ben", rated=False)
    reply, found = {"next": f"{API}/plays/?page_size=1&player={player(club, 'Ada').pk}"}, []
    while reply["next"]:
        reply = api.get(reply["next"]).json()
        found += [play["id"] for play in reply["results"]]
    assert found == plays[::-1]


@pytest.mark.parametrize(
    ("mode", "chosen", "rated"),
    [("table", "", True), ("app", "", False), ("app", "yes", True), ("claims", "no", False)],
)
def test_the_lobby_makes_a_friendly_when_the_app_rolls(club, web, mode, chosen, rated):
    web.post("/c/crag/live/", form_data({"name": "Ada"}, {"name": "Ben"}, mode=mode, rated=chosen))
    game = club.live_games.get()
    assert game.rated == rated
    rematch = web.get(f"/c/crag/live/?rematch={game.pk}").context["form"]
    assert rematch["rated"].value() == chosen


def test_a_live_friendly_records_a_friendly(club, api):
    start = {"players": ["Ada", "Ben"], "mode": "app"}
    assert api.post(f"{API}/live/", start, format="json").json()["rated"]
    game = api.post(
        f"{API}/live/", start | {"mode": "claims", "rated": False}, format="json"
    ).json()
    claim = {"version": 1, "type": "claim", "seat": 0, "columns": [6, 7, 8]}
    assert api.post(f"{API}/live/{game['id']}/events/", claim, format="json").json()["play"]
    assert (club.plays.get().rated, club.rated_seats.count()) == (False, 0)


def test_members_filter_by_any_part_of_a_location(club, api, web):
    cafe, kitchen, _nowhere = (
        log(club, "Ada", "Ben", location=place).pk for place in ("Café (100%)", "Priya’s hut", "")
    )
    for text, found in (("CAFÉ (1", [cafe]), ("%", [cafe]), ("priya's", [kitchen]), ("É.", [])):
        assert listed(api, location=text) == found
    page = web.get("/c/crag/plays/", {"location": "HUT"}).context["page"]
    assert [play.pk for play in page.rows] == [kitchen]


def test_strangers_cannot_probe_for_a_location(public_club, client):
    log(public_club, "Ada", "Ben", location="Attic")
    for guess in ("Attic", "Cellar"):
        assert client.get(f"{API}/plays/", {"location": guess}).status_code == 403
        page = client.get("/c/crag/plays/", {"location": guess})
        assert len(page.context["page"].rows) == 1
        assert 'name="location"' not in page.text
