"""A table's link, in a real tournament."""

import re

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from tests.factories import form_data, log
from tests.passes.test_holding import edit, outbox_of
from tracker.clubs import deleting
from tracker.clubs.access_links import revoke_table_links
from tracker.clubs.models import AccessLink

pytestmark = pytest.mark.either_database

API = "/api/v1/clubs/crag/tournaments/"


@pytest.fixture
def tournament(api):
    entrants = ["Ada", "Ben", "Cy", "Di"]
    fields = {"name": "Cup", "format": "points", "rounds": 2, "table_size": 2}
    return api.post(API, fields | {"entrants": entrants}).json()["id"]


@pytest.fixture
def tables(api, tournament):
    return api.post(f"{API}{tournament}/rounds/").json()["tables"]


@pytest.fixture
def scan(web, tournament):
    """Prints a table's slip, and opens it."""

    def scanning(table, phone=None):
        slips = web.post(f"/c/crag/tournaments/{tournament}/slips/", {"table": table["id"]})
        phone = phone or Client()
        assert phone.get(slips.context["slips"][0]["url"]).url == page_of(table)
        return phone

    return scanning


def page_of(table):
    return f"/c/crag/tables/{table['id']}/"


def result_of(table, **fields):
    winner, loser = (seat["name"] for seat in table["players"])
    return form_data({"name": winner, "winner": "on"}, {"name": loser}, **fields)


def test_a_slip_settles_and_corrects_its_own_table_and_no_other(club, tournament, tables, scan):
    own, other = tables
    phone, neighbour = scan(own), scan(other)
    second_print = scan(own)
    assert phone.post(f"{page_of(other)}result/", result_of(other)).status_code == 403
    assert phone.post(f"{page_of(other)}live/").status_code == 403
    game = neighbour.post(f"{page_of(other)}live/", {"mode": "claims"}).url
    claim = {"type": "claim", "seat": 0, "columns": "7", "version": 1}
    for action in ("tap", "finish", "abandon", "display"):
        assert phone.post(f"{game}{action}/", claim | result_of(other)).status_code == 403
    assert neighbour.post(f"{game}finish/", result_of(other)).status_code == 302
    assert phone.post(f"{page_of(own)}result/", result_of(own)).status_code == 302
    play, correction = club.plays.get(table=own["id"]), result_of(own, notes="Close", version=1)
    assert second_print.post(edit(play), correction).status_code == 403
    assert phone.post(edit(play), correction).status_code == 302
    assert club.plays.get(table=own["id"]).notes == "Close"
    for address in (page_of(own), *(f"/c/crag/tournaments/{tournament}/{a}" for a in ("", "tv/"))):
        assert not re.search("/pass/|class=.qr", phone.get(address).text)


def test_a_slips_holder_who_strays_is_led_back_to_their_table(tables, scan):
    own, other = tables
    phone, way_back = scan(own), f'href="{page_of(own)}">Go to your table'
    astray = ["/c/crag/plays/new/", "/c/crag/plays/999/", "/c/crag/settings/", "/nowhere/"]
    for address in [f"{page_of(other)}result/", *astray]:
        assert way_back in phone.get(address, follow=True).text
        assert "Go to your table" not in Client().get(address, follow=True).text
    offered = re.search('"card empty".*?</div>', phone.get("/nowhere/").text, re.DOTALL)[0]
    assert "Log in" not in offered
    AccessLink.objects.update(revoked_at=timezone.now())
    assert "Go to your table" not in phone.get("/nowhere/").text


def test_no_page_offers_the_table_of_a_deleted_club(club, tables, scan, monkeypatch):
    phone = scan(tables[0])
    monkeypatch.setattr(deleting, "_sweep", lambda *args, **kwargs: None)  # its rows follow later
    deleting.delete_club(club)
    for address, status in {reverse("login"): 200, "/nowhere/": 404}.items():
        page = phone.get(address)
        assert page.status_code == status
        assert "Go to your table" not in page.text


def test_a_waiting_result_goes_under_a_new_slip_and_can_be_withdrawn(club, web, tables, scan):
    table, ordinary = tables[0], log(club, "Ada", "Ben")
    phone = scan(table)
    send, address = outbox_of(phone, club), f"{page_of(table)}result/"
    revoke_table_links(club)
    assert send("a", result_of(table), url=address).status_code == 401
    scan(table, phone)
    assert send("a", result_of(table), url=address).status_code == 200
    review = f"/c/crag/links/slips/{club.today()}/"
    assert club.plays.get(table=table["id"]).headline in web.get(review).text
    assert "Withdraw everything" in web.get(review).text
    after = web.post(review, {"withdraw": ""}, follow=True).text
    assert "Withdraw everything" not in after
    assert all(seat["name"] in after for seat in table["players"])
    assert list(club.plays.all()) == [ordinary]
