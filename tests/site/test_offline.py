"""The server's side of the offline copy."""

import re
import struct
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders
from django.test import Client

from tests.factories import log, make_club, player, start_live
from tracker.clubs.models import Membership, Role
from tracker.plays import players
from tracker.site.offline.inventory import MOST_CLUBS

AS_COPY = {"Topout-Copy": "1"}


def inventory(client, *slugs):
    return client.get("/offline/inventory/", {"club": slugs}, headers=AS_COPY).json()


def copies(client):
    listed = inventory(client, "crag")
    urls = [listed["fallback"], *(page["url"] for page in listed["pages"])]
    return [client.get(url, headers=AS_COPY) for url in urls]


def test_only_opened_clubs_of_the_account_are_kept(web, client, owner):
    make_club("unopened", owner)
    make_club("public", is_public=True)
    make_club("private")
    asked = ["public", "crag", "private", "crag", "gone", "\0", ""]
    assert inventory(web, *asked)["clubs"] == ["crag"]
    assert inventory(client, *asked)["pages"] == []
    assert re.findall(r'href="/c/(\w+)/"', web.get("/offline/", {"club": asked}).text) == ["crag"]


def test_the_clubs_opened_longest_ago_make_room(web, owner):
    slugs = [make_club(f"club-{number}", owner).slug for number in range(MOST_CLUBS)]
    assert inventory(web, "crag", *slugs)["clubs"] == ["crag", *slugs[:-1]]


def test_the_stamp_follows_what_the_pages_show(web, club, owner, member, settings):
    make_club("tor", owner)
    stamps = []

    def note():
        stamps.append(inventory(web, "crag", "tor")["stamp"])

    note()
    assert inventory(web, "tor", "crag")["stamp"] == stamps[0]
    log(club, "Ada", "Ben")
    note()
    players.update_player(player(club, "Ben"), owner, name="Benedict")
    note()
    Membership.objects.update(role=Role.MEMBER)
    note()
    settings.STATIC_URL = "/static/next/"
    note()
    web.force_login(member)
    note()
    assert len(set(stamps)) == len(stamps)


def test_a_copy_neither_shows_nor_uses_up_a_message(web, club):
    web.post(f"/c/crag/invitations/{club.invitations.create().pk}/revoke/")
    for reply in copies(web):
        assert 'class="notice success"' not in reply.text
    assert 'class="notice success"' in web.get("/c/crag/").text


def test_a_copy_holds_no_token_or_live_game_and_stays_out_of_other_caches(web, club):
    game = start_live(club)
    words = [game.get_absolute_url(), "csrfmiddlewaretoken"]
    assert all(word in web.get("/c/crag/").text for word in words)
    for reply in copies(web):
        assert (reply.status_code, reply["Cache-Control"]) == (200, "no-store")
        assert [word for word in words if word in reply.text] == []


@pytest.mark.parametrize(("headers", "deleted"), [({}, True), (AS_COPY, False)])
def test_a_late_refresh_does_not_delete_a_newer_logins_cookie(db, headers, deleted):
    client = Client()
    client.cookies["sessionid"] = "a" * 32
    assert ("sessionid" in client.get("/offline/inventory/", headers=headers).cookies) == deleted


def test_each_icon_is_as_large_as_the_manifest_says(client, settings):
    for icon in client.get("/manifest.webmanifest").json()["icons"]:
        path = Path(finders.find(icon["src"].removeprefix(settings.STATIC_URL)))
        assert icon["sizes"] == "{}x{}".format(*struct.unpack_from(">II", path.read_bytes(), 16))
