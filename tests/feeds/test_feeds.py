import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from pathlib import Path
from xml.etree import ElementTree

import pytest
from django.utils import timezone

from tests.factories import DAY, draft, log, make_season, player
from tracker.feeds import atom, changes
from tracker.plays import players, recording

MIRROR = Path(__file__).parents[2] / "docs" / "mirror.py"
ROOT = "/api/v1/clubs/crag/"
ATOM = "{http://www.w3.org/2005/Atom}"


@pytest.mark.thorough
def test_the_mirror_script_ends_with_an_exact_copy(either_installation, tmp_path):
    token = either_installation.club_with_token("crag", "--public")
    with either_installation.serve() as server:

        def call(method, path, body=None):
            reply = server.request(method, ROOT + path, body, token)
            assert reply.status < 300, reply.body
            return reply.body and reply.json()

        def mirror(name, *credentials):
            file = tmp_path / name
            subprocess.run(
                [sys.executable, MIRROR, server.url + ROOT, file, *credentials], check=True
            )
            return json.loads(file.read_text())

        def write(writer):
            for number in range(9):
                seats = [{"name": f"W{writer}", "winner": True}, {"name": f"L{number % 2}"}]
                play = call("POST", "plays/", {"players": seats})["id"]
                if number % 3 == 1:
                    call("PATCH", f"plays/{play}/", {"played_on": "2025-01-01"})
                elif number % 3 == 2:
                    call("DELETE", f"plays/{play}/")

        with ThreadPoolExecutor(4) as pool:
            writers = [pool.submit(write, writer) for writer in range(4)]
            while not all(writer.done() for writer in writers):
                mirror("member.json", token), mirror("stranger.json")
            assert [writer.result() for writer in writers] == [None] * 4
        ids = {one["name"]: one["id"] for one in call("GET", "players/")["results"]}
        call("POST", f"players/{ids['W0']}/merge/", {"into": ids["W1"]})
        call("PATCH", f"players/{ids['L0']}/", {"name": "Lou"})
        call("POST", "seasons/", {"name": "S", "starts_on": "2025-01-01", "ends_on": "2025-02-01"})

        def facts(play):
            seats = [(seat["player"], seat["place"]) for seat in play["players"]]
            return play["id"], play["version"], play["played_on"], play["position"], seats

        for copy in (mirror("member.json", token), mirror("stranger.json")):
            plays = call("GET", "plays/")["results"]
            assert sorted(map(facts, copy["play"].values())) == sorted(map(facts, plays))
            for kind in ("player", "season"):
                listed = {
                    str(one["id"]): one["name"] for one in call("GET", f"{kind}s/")["results"]
                }
                assert {key: one["name"] for key, one in copy[kind].items()} == listed


def test_the_feed_pages_and_always_gives_a_cursor(club, api):
    start = api.get(f"{ROOT}changes/").json()
    log(club, "Ada", "Ben")
    first = api.get(f"{ROOT}changes/?since={start['cursor']}&page_size=2").json()
    last = api.get(first["next"]).json()
    assert [one["kind"] for one in first["results"] + last["results"]] == ["player"] * 2 + ["play"]
    assert last["rankings_version"] != start["rankings_version"]
    idle = api.get(f"{ROOT}changes/?since={last['cursor']}").json()
    assert (idle["results"], idle["cursor"], idle["next"]) == ([], last["cursor"], None)
    assert api.get(f"{ROOT}changes/?since=soon").json()["errors"][0]["field"] == "since"


def test_now_skips_the_past_and_misses_nothing_after_it(club, api):
    assert api.get(f"{ROOT}changes/?since=now").json()["cursor"] == "0"
    log(club, "Ada", "Ben")
    now = api.get(f"{ROOT}changes/?since=now").json()
    assert (now["results"], now["next"]) == ([], None)
    play = log(club, "Ben", "Ada")
    later = api.get(f"{ROOT}changes/?since={now['cursor']}").json()["results"]
    assert [(one["kind"], one["id"]) for one in later] == [("play", play.pk)]


def test_newer_kinds_come_only_when_asked_for_and_upset_no_cursor(club, api, monkeypatch):
    monkeypatch.setattr(changes, "USUAL_KINDS", ["play"])  # so that players are a newer kind
    for names in (["Ada", "Ben"], ["Cy", "Di"]):
        log(club, *names)
    players.add_player(club, None, name="Eve")

    def follow(query):
        kinds, url = [], f"{ROOT}changes/?page_size=1&{query}"
        while url:
            page = api.get(url).json()
            kinds, url = kinds + [one["kind"] for one in page["results"]], page["next"]
        return kinds, page["cursor"]

    kinds, cursor = follow("")
    assert kinds == ["play", "play"]
    assert follow(f"since={cursor}") == ([], cursor)
    everything = ["player", "player", "play"] * 2 + ["player"]
    assert follow("kinds=season,player")[0] == follow("kinds=player&kinds=season")[0] == everything
    (error,) = api.get(f"{ROOT}changes/?kinds=plays").json()["errors"]
    assert (error["field"], error["code"]) == ("kinds", "invalid_choice")


def test_a_cursor_beyond_a_restored_history_is_gone(club, api):
    log(club, "Ada", "Ben")
    url = f"{ROOT}changes/?since={api.get(f'{ROOT}changes/').json()['cursor']}"
    club.changes.filter(number=3).delete()
    assert api.get(url).status_code == 410
    log(club, "Ada", "Ben")  # takes the same number
    assert api.get(url).status_code == 410


def test_strangers_get_no_earlier_versions(public_club, client):
    play = log(public_club, "Oops", "Ben")
    players.update_player(player(public_club, "Oops"), None, name="Ada")
    recording.correct_play(play, draft("Ben", "Ada", variant="jumping"), None)
    text = client.get(f"{ROOT}changes/").text
    assert [word in text for word in ("Oops", "standard", "jumping")] == [False, False, True]


def test_the_atom_feed_and_link_previews_keep_names_as_text(public_club, client):
    play = log(public_club, '<b>"Ada"', "Ben & Co")
    (entry,) = ElementTree.fromstring(client.get("/c/crag/feed.atom").content).iter(f"{ATOM}entry")
    assert entry.find(f"{ATOM}title").text == '<b>"Ada" beat Ben & Co'
    assert "1. &lt;b&gt;" in entry.find(f"{ATOM}summary").text
    preview = 'og:title" content="&lt;b&gt;&quot;Ada&quot; beat Ben &amp; Co"'
    assert preview in client.get(play.get_absolute_url()).text


def test_only_a_public_clubs_embed_may_be_framed(club, web):
    log(club, "Ada", "Ben")
    assert web.get("/c/crag/embed/")["X-Frame-Options"] == "DENY"
    assert "og:title" not in web.get("/c/crag/").text
    club.is_public = True
    club.save()
    embed = web.get("/c/crag/embed/?rows=1")
    assert "X-Frame-Options" not in embed
    assert [name in embed.text for name in ("Ada", "Ben")] == [True, False]
    assert web.get("/c/crag/")["X-Frame-Options"] == "DENY"


def entries(client):
    return list(
        ElementTree.fromstring(client.get("/c/crag/feed.atom").content).iter(f"{ATOM}entry")
    )


def test_no_atom_entry_is_dated_in_the_future(public_club, client):
    log(public_club, "Ada", "Ben", on=public_club.today() + timedelta(1))
    (entry,) = entries(client)
    for name in ("published", "updated"):
        assert datetime.fromisoformat(entry.find(f"{ATOM}{name}").text) <= timezone.now()


def test_a_back_dated_play_heads_the_atom_feed(public_club, client, monkeypatch):
    monkeypatch.setattr(atom, "FEED_PLAYS", 2)
    for name in ("Ada", "Ben", "Cy"):
        log(public_club, name, "Zoe")
    log(public_club, "Old", "Zoe", on=DAY - timedelta(400))
    titles = [entry.find(f"{ATOM}title").text for entry in entries(client)]
    assert titles == ["Old beat Zoe", "Cy beat Zoe"]


def test_the_embed_names_what_it_shows(public_club, client):
    log(public_club, "Ada", "Ben")
    assert "All time" in client.get("/c/crag/embed/").text
    query = f"season={make_season(public_club).pk}&variant=standard"
    assert "Season: Spring · Variant: Standard" in client.get(f"/c/crag/embed/?{query}").text
