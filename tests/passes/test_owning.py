"""Making, showing, reviewing and ending links, in the pages, the admin and the API."""

import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from tests.clubs.holders import holding
from tests.factories import form_data, log, make_user, places, player
from tests.passes.test_holding import BEN_WINS, HOME, NEW, edit, logged
from tracker.clubs import membership
from tracker.clubs.access_links import MOST_LINKS, issue_link, issue_table_links, revoke
from tracker.clubs.models import AccessLink, Club
from tracker.plays import players, recording

PAGE, API, ADMIN = "/c/crag/links/", "/api/v1/clubs/crag/links/", "/admin/clubs/accesslink/"


@pytest.fixture
def staff(owner, web):
    owner.is_staff = owner.is_superuser = True
    owner.save()
    return web


def address_on(page):
    found = re.search(r"http://testserver/pass/[\w-]+/", page.text)
    return found and found[0]


def test_the_api_gives_the_address_once_and_delete_revokes(club, api):
    made = api.post(API, {"access": "log", "label": "Class 7b"}).json()
    lasts = AccessLink.objects.get().expires_at - timezone.now()
    assert timedelta(hours=23) < lasts <= timedelta(days=1)
    phone = Client()
    assert phone.get(made.pop("url"), follow=True).redirect_chain == [(HOME, 302)]
    assert api.get(API).json()["results"] == [made]
    assert api.delete(f"{API}{made['id']}/").status_code == 204
    assert phone.get(HOME).status_code == 404
    assert api.get(API).json()["results"] == []
    assert [one["live"] for one in api.get(f"{API}?ended=true").json()["results"]] == [False]


@pytest.mark.either_database
@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("access", "own"),
        ("label", "x" * 200),
        ("expires_at", "2001-01-01T00:00:00Z"),
        ("expires_at", "9999-12-31T00:00:00Z"),
    ],
)
def test_a_bad_field_is_named(club, api, field, value):
    reply = api.post(API, {"access": "view", field: value})
    assert [error["field"] for error in reply.json()["errors"]] == [field]


@pytest.mark.either_database
def test_a_club_has_fifty_live_links_besides_its_slips(club, api, staff):
    issue_table_links(club, None, dict.fromkeys(range(1, 60), "Table"))
    links = [issue_link(club, None, "view").link for _ in range(MOST_LINKS)]
    fields = {"club": club.pk, "access": "log"}
    refusals = [api.post(API, {"access": "log"}), staff.post(PAGE, fields)]
    for reply in (*refusals, staff.post(f"{ADMIN}add/", fields)):
        assert "at most 50 live links" in reply.text
    revoke(links[0])
    assert api.post(API, {"access": "log"}).status_code == 201


@pytest.mark.either_database
def test_a_qr_code_shows_again_only_in_the_browser_that_made_it(club, owner, web):
    web.get(PAGE)
    address = web.post(PAGE, {"access": "log", "hours": 4}).url
    page = web.get(address)
    assert 'class="qr"' in page.text
    assert "no-store" in page["Cache-Control"]
    assert address_on(page) == address_on(web.get(address))
    assert Client().get(address_on(page)).url == HOME
    elsewhere = Client()
    elsewhere.force_login(owner)
    elsewhere.get(PAGE)
    assert not address_on(elsewhere.get(address))


@pytest.mark.either_database
def test_the_admin_makes_a_link_and_lists_what_came_through(club, staff):
    made, phone = staff.post(f"{ADMIN}add/", {"club": club.pk, "access": "log"}), Client()
    phone.get(address_on(made))
    play = logged(phone, club)
    page = staff.get(f"{ADMIN}{club.access_links.get().pk}/change/")
    assert f"/admin/plays/play/{play.pk}/change/" in page.text
    assert not address_on(page)


@pytest.mark.parametrize("face", ["page", "admin", "api"])
def test_withdrawing_takes_back_all_that_came_through_and_nothing_else(club, staff, api, face):
    phone = holding(club)
    earlier = logged(phone, club)
    revoke(phone.link)
    link = holding(club, "log", phone).link
    phone.post(edit(earlier), form_data(*BEN_WINS, version=1))
    phone.post(NEW, form_data({"name": "Rude", "winner": "on"}, {"name": "Cy"}))
    phone.post("/c/crag/live/", form_data({"name": "Ada"}, {"name": "Worse"}, mode="table"))
    kept = log(club, "Cy", "Ada")
    page = staff.get(f"{PAGE}{link.pk}/").text
    assert [word in page for word in ("Rude beat Cy", "Ben beat Ada", "Worse")] == [True] * 3
    assert [len(ids) for ids in api.get(f"{API}{link.pk}/activity/").json().values()] == [2, 3, 1]
    if face == "page":
        staff.post(f"{PAGE}{link.pk}/", {"withdraw": ""})
    elif face == "admin":
        staff.post(ADMIN, {"action": "withdraw", "_selected_action": link.pk, "post": "yes"})
    else:
        counts = api.post(f"{API}{link.pk}/withdraw/").json()
        assert counts == {"plays": 1, "corrections": 1, "players": 2, "live_games": 1}
    assert set(club.plays.all()) == {earlier, kept}
    assert places(club.plays.get(pk=earlier.pk)) == {"Ada": 1, "Ben": 2}
    assert sorted(club.players.values_list("name", flat=True)) == ["Ada", "Ben", "Cy"]
    assert club.live_games.get().status == "abandoned"
    assert phone.get(HOME).status_code == 404
    assert set(api.post(f"{API}{link.pk}/withdraw/").json().values()) == {0}


def test_one_play_is_withdrawn_and_restored_while_the_link_works_on(club, owner, web):
    phone = holding(club)
    play, others = logged(phone, club), log(club, "Cy", "Di")
    for one in (play, others):
        web.post(f"{PAGE}{phone.link.pk}/", {"play": one.pk})
    assert list(club.plays.all()) == [others]
    assert places(recording.restore_play(play, owner)) == {"Ada": 1, "Ben": 2}
    assert phone.get(NEW).status_code == 200


def test_more_withdrawn_plays_take_no_more_queries(club, web):
    phone = holding(club)

    def queries_with(count):
        for _ in range(count):
            recording.delete_play(logged(phone, club), None)
        with CaptureQueriesContext(connection) as queries:
            assert "A deleted play · Ada, Ben" in web.get(f"{PAGE}{phone.link.pk}/").text
        return len(queries)

    assert queries_with(1) == queries_with(4)


@pytest.mark.either_database
def test_a_days_slips_are_reviewed_together(club, web):
    issue_table_links(club, None, {1: "Table 1", 2: "Table 2"})
    page = f"{PAGE}slips/{club.today()}/"
    assert web.get(PAGE).text.count(page) == 1
    web.post(page, {"revoke": ""})
    assert not club.access_links.live().exists()


def test_links_follow_anonymising_removal_and_deletion(club, owner):
    maker = make_user("max", club)
    theirs, phone = issue_link(club, maker, "log").link, holding(club, label="Ada’s phone")
    logged(phone, club)
    players.anonymise_player(player(club, "Ada"), owner)
    membership.remove(maker.memberships.get())
    assert list(club.access_links.live().values_list("pk", "label")) == [(phone.link.pk, "")]
    assert theirs in club.access_links.all()
    club.delete()
    assert not AccessLink.objects.exists()
    assert not Club.with_deleted.exists()
