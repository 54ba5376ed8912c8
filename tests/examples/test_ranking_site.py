import os
import re
import subprocess
import sys
from contextlib import ExitStack, suppress
from datetime import timedelta
from io import BytesIO
from pathlib import Path
from random import Random
from urllib.error import HTTPError

import pytest

from examples.ranking_site import reading
from examples.ranking_site.pages import build
from tests.factories import DAY, draft, log, make_season, player
from tests.feeds.webhooks import hasty_worker
from tests.installation import Server
from tests.postgres import free_port
from tests.processes import wait_for
from tracker.plays import players
from tracker.plays.checking import check_play
from tracker.plays.drafts import SeatDraft
from tracker.plays.roster import Roster
from tracker.plays.writing import writing

ROOT = Path(__file__).parents[2]
CLUB = "/api/v1/clubs/crag/"


@pytest.fixture
def built(public_club, client, monkeypatch, tmp_path):
    """Builds the site through the test client. Returns the requests that it took."""

    def build_once():
        requests = []

        def answer(request, timeout):
            requests.append(reply := client.get(request.full_url, headers=request.headers))
            assert reply.status_code == 200, reply.text
            return BytesIO(reply.content)

        monkeypatch.setattr(reading, "urlopen", answer)
        assert build(reading.Api(f"http://testserver{CLUB}"), tmp_path)
        return len(requests)

    return build_once


def ranked(html):
    return re.findall(r'<th scope="row" class="name">\s*<a href="([^"]+)">([^<]+)', html)


@pytest.mark.either_database
def test_a_club_of_25_with_more_than_a_page_of_plays_takes_nine_requests(
    club, client, built, tmp_path, monkeypatch
):
    monkeypatch.setattr(reading, "PAGE", 50)  # a tenth of the plays, and as many pages
    random, names, roster = Random(25), [f"Player {n}" for n in range(25)], Roster(club, [])
    drafts = [draft(*random.sample(names, 4), on=DAY + timedelta(n // 5)) for n in range(80)]
    with writing(club, None) as writer:
        writer.add_plays([check_play(club, one, roster=roster) for one in drafts])
    make_season(club)
    assert built() == 9
    rows = client.get(f"{CLUB}leaderboard/").json()["results"]
    listed = ranked((tmp_path / "index.html").read_text("utf-8"))
    assert [name for _page, name in listed] == [row["name"] for row in rows]
    assert len(listed) == 25
    for (page, _name), row in zip(listed, rows, strict=True):
        assert f' to {row["rating"]:.0f}"' in (tmp_path / page).read_text("utf-8")


@pytest.mark.either_database
def test_names_stay_text_and_no_link_or_page_is_left_over(club, built, tmp_path):
    built()
    assert "Nobody is ranked yet" in (tmp_path / "index.html").read_text("utf-8")
    log(club, "<b>Ada", "Ben", SeatDraft("Gus", guest=True))
    log(club, SeatDraft("Gus", guest=True, winner=True), "Typo", on=DAY + timedelta(1))
    log(club, "Ben", "Visitor", rated=False)
    built()
    players.merge_players(player(club, "Typo"), player(club, "Ben"), None)
    assert built() == 6
    pages = {page: page.read_text("utf-8") for page in tmp_path.rglob("*.html")}
    assert len(pages) == 3
    for page, html in pages.items():
        assert [text in html for text in ("&lt;b&gt;Ada", "<b>Ada", "Typo")] == [True, False, False]
        for link in re.findall(r'href="(?!data:)([^"]+)"', html):
            assert (page.parent / link).is_file(), link


@pytest.mark.parametrize(
    ("status", "advice"), [(200, "/api/v1/clubs/"), (401, "revoked"), (404, "private club")]
)
def test_a_wrong_address_or_token_is_explained(monkeypatch, tmp_path, status, advice):
    def answer(request, timeout):
        if status != 200:
            raise HTTPError(request.full_url, status, "Refused", {}, BytesIO())
        return BytesIO(b"<!doctype html>")

    monkeypatch.setattr(reading, "urlopen", answer)
    with pytest.raises(OSError, match=advice):
        build(reading.Api("http://testserver/c/crag/"), tmp_path)


def test_the_site_of_a_private_club_follows_its_webhook(installation, tmp_path):
    port, folder, site_log = free_port(), tmp_path / "site", tmp_path / "site.log"
    installation.environment["TOPOUT_WEBHOOK_HOSTS"] = f"127.0.0.1:{port}"
    token = installation.club_with_token()
    with ExitStack() as running:

        def until_the_end(process):
            running.callback(process.wait)
            running.callback(process.kill)
            return process

        def shows(*names):
            with suppress(OSError):
                return [name for _page, name in ranked(site.get("/").body.decode())] == [*names]

        topout = running.enter_context(installation.serve())
        until_the_end(installation.start(*hasty_worker.COMMAND))
        hook = {"url": f"http://127.0.0.1:{port}/", "kind": "json"}
        secret = topout.request("POST", f"{CLUB}webhooks/", hook, token).json()["secret"]
        arguments = [topout.url + CLUB, folder, "--listen", str(port)]
        process = subprocess.Popen(
            [sys.executable, "-m", "examples.ranking_site", *arguments],
            cwd=ROOT,
            env=os.environ | {"TOPOUT_TOKEN": token, "TOPOUT_WEBHOOK_SECRET": secret},
            stderr=running.enter_context(site_log.open("w")),
        )
        site = Server(until_the_end(process), port, site_log)
        wait_for(lambda: "Wrote" in site_log.read_text())
        assert shows()

        unsigned = {"webhook-id": "1", "webhook-timestamp": "1", "webhook-signature": "v1,AAAA"}
        for headers in ({}, unsigned):
            assert site.request("POST", "/", {"type": "play.created"}, None, headers).status == 401

        play = {"players": [{"name": "Ada", "winner": True}, {"name": "Ben"}], "notes": "Hush"}
        assert topout.request("POST", f"{CLUB}plays/", play, token).status == 201
        wait_for(lambda: shows("Ada", "Ben"))
    assert not [page for page in folder.rglob("*.html") if "Hush" in page.read_text("utf-8")]
