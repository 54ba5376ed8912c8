"""Neither the server's cache nor an ETag carries an answer from one visitor to another."""

import re

import pytest
from django.core.cache import cache
from django.test import Client

from tests.factories import DAY, api_as, log, make_club, make_season, make_user, player, start_live
from tracker.clubs.models import Club

PAGES = ["", "plays/", "columns/", "head-to-head/", "seasons/", "embed/", "feed.atom"]
READS = ["leaderboard/", "plays/", "players/", "columns/", "head-to-head/", "seasons/", "changes/"]


def addresses(club, name):
    pk = player(club, name).pk
    pages = [*PAGES, f"players/{pk}/", f"nights/{DAY}/"]
    reads = [*READS, f"players/{pk}/stats/", f"nights/{DAY}/", "leaderboard/?player_count=2"]
    return [
        *(f"/c/{club.slug}/{page}" for page in pages),
        *(f"/api/v1/clubs/{club.slug}/{read}" for read in reads),
    ]


def read(client, url, **headers):
    reply = client.get(url, headers=headers)
    return reply.status_code, re.sub(r'csrfmiddlewaretoken" value="\w+', "", reply.text)


@pytest.fixture
def urls(club, owner):
    log(club, Ada=[6, 7, 8], Ben=[2], location="Attic", notes="Hush", by=owner)
    make_season(club)
    return addresses(club, "Ada")


@pytest.mark.either_database
def test_what_others_have_read_changes_no_answer(public_club, urls, web, member):
    as_member = Client()
    as_member.force_login(member)
    for url in urls:
        for second in (Client(), as_member):
            cache.clear()
            alone = read(second, url)
            cache.clear()
            assert alone[0] == web.get(url).status_code == 200, url
            assert read(second, url) == alone, url


def test_two_clubs_never_share_an_answer_even_at_one_revision(urls, club, web, owner):
    other = make_club("other", owner)
    log(other, Yan=[3, 4, 5], Zoe=[9])
    Club.objects.update(revision=club.revision)
    for ours, theirs in zip(urls, addresses(other, "Yan"), strict=True):
        status, text = read(web, theirs, if_none_match=web.get(ours)["ETag"])
        assert (status, re.findall(r"\b(?:Ada|Ben)\b", text)) == (200, []), theirs


def test_a_remembered_answer_or_its_etag_opens_no_private_club(public_club, urls, owner):
    etags = {url: Client().get(url)["ETag"] for url in urls}
    Club.objects.update(is_public=False)  # which leaves the revision, and so the cache, alone
    outsiders = [Client(), api_as(make_user("sam")), api_as(owner, club=make_club("other", owner))]
    for url, etag in etags.items():
        for outsider in outsiders:
            for sent in (etag, "*"):
                assert read(outsider, url, if_none_match=sent)[0] == 404, url


def test_a_members_etag_does_not_keep_the_members_copy_for_a_stranger(public_club, urls, web):
    for url in ["/api/v1/clubs/crag/plays/", "/api/v1/clubs/crag/changes/"]:
        inside = web.get(url)
        status, text = read(Client(), url, if_none_match=inside["ETag"])
        assert ("Attic" in inside.text, status, "Attic" in text) == (True, 200, False)


def test_no_shared_cache_may_keep_a_reply(public_club, urls, web, client):
    for url in urls:
        for visitor in (web, client):
            assert visitor.get(url)["Cache-Control"] == "private, no-cache", url


def test_an_exports_etag_follows_plays_and_live_games(public_club, api, client):
    url, etags = "/api/v1/clubs/crag/export/", []

    def note_etag(query=""):
        etags.append(api.get(url + query)["ETag"])

    note_etag()
    log(public_club, "Ada", "Ben")
    note_etag()
    game = start_live(public_club)
    note_etag()
    roll = {"version": 1, "type": "roll", "dice": [1, 2, 3, 4]}
    api.post(f"/api/v1/clubs/crag/live/{game.pk}/events/", roll)
    note_etag("?format=csv")
    note_etag()
    assert len(set(etags)) == 5
    assert api.get(url, headers={"If-None-Match": etags[-1]}).status_code == 304
    assert client.get(url, headers={"If-None-Match": etags[-1]}).status_code == 401
