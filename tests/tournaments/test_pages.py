"""The organiser's pages, the slips, the TV and the admin."""

import re

import pytest
from django.test import Client

from tests.factories import log, player, untouched
from tests.tournaments.running import NAMES, make_tournament, play_round, settle
from tracker.tournaments.progress import progress_of
from tracker.tournaments.rounds import seat_next_round

pytestmark = pytest.mark.either_database
NEW = {"name": "Cup", "format": "points", "rounds": 2, "table_size": 4, "variant": "standard"}


def test_ticked_and_typed_players_enter_once_and_a_likely_slip_is_pointed_out(club, web):
    log(club, "Ada", "Benedict")
    chosen = {"players": [player(club, "Ada").pk], "names": "ada\n\n Benedikt \nCy\ncy"}
    refused = web.post("/c/crag/tournaments/new/", NEW | chosen | {"rounds": 21})
    assert "at most 20 rounds" in refused.text
    assert "Benedikt" in refused.text
    page = web.post("/c/crag/tournaments/new/", NEW | chosen, follow=True).text
    assert [*map(str, club.tournaments.get().entrants.all())] == ["Ada", "Benedikt", "Cy"]
    assert "If you meant Benedict" in page
    assert "Seat round 1" in page


def test_an_old_page_seats_no_further_round(club, web):
    play_round(tournament := make_tournament(club))
    page = web.post(f"{tournament.get_absolute_url()}seat/", {"round": 1}, follow=True)
    assert "has moved on" in page.text
    assert len(progress_of(tournament).rounds) == 1


def test_a_slip_opens_its_table_until_the_round_is_taken_back(club, web):
    address = (tournament := make_tournament(club)).get_absolute_url()
    tables = seat_next_round(tournament, None).tables
    sheet = web.post(f"{address}slips/")
    urls = re.findall(r'slip-address"\s+href="([^"]+)"', sheet.text)
    assert (sheet.text.count('class="qr"'), "no-store" in sheet["Cache-Control"]) == (2, True)
    assert [Client().get(url).url for url in urls] == [t.table.get_absolute_url() for t in tables]
    again = web.get(f"{address}slips/").text
    assert ("Print the slips" in again, club.access_links.count()) == (True, 2)
    phone = Client()
    assert "Report the result" in phone.get(urls[0], follow=True).text
    assert "Report the result" not in phone.get(tables[1].table.get_absolute_url()).text
    for page in (web.get(f"{address}tv/"), web.get(address), phone.get(address)):
        assert not [url for url in urls if url.split("/")[-2] in page.text]
        assert 'class="qr"' not in page.text
    web.post(f"{address}take-back/", {"round": 1})
    assert Client().get(urls[0]).status_code == 410


def test_the_tv_is_drawn_again_only_when_something_has_changed(club, web):
    address = f"{(tournament := make_tournament(club)).get_absolute_url()}tv/"
    state = seat_next_round(tournament, None).tables[0]
    page = web.get(address).text
    assert "2 tables are still playing" in page
    shown = {"shown": re.search(r'data-shown="(\w+)"', page)[1]}
    assert web.get(address, shown).status_code == 204
    settle(club, state)
    assert "1 table is still playing" in web.get(address, shown).text
    assert "(table 2)" in web.get(address).text


def test_the_club_page_points_to_a_tournament_once_it_is_seated(club, web):
    address = (tournament := make_tournament(club)).get_absolute_url()
    assert address not in web.get("/c/crag/").text
    seat_next_round(tournament, None)
    assert address in web.get("/c/crag/").text


def test_the_admin_runs_a_tournament_by_the_same_rules(club, admin_client):
    admin = "/admin/tournaments/tournament/"
    admin_client.post(f"{admin}add/", NEW | {"club": club.pk, "names": "\n".join(NAMES[:7])})
    tournament = club.tournaments.get()
    admin_client.post(admin, {"action": "seat_next_round", "_selected_action": tournament.pk})
    four, three = progress_of(tournament).tables

    def change(**fields):
        address = f"{admin}{tournament.pk}/change/"
        form = admin_client.get(address).context["adminform"].form
        return admin_client.post(address, untouched(form) | fields)

    pair = [four.players[0].pk, three.players[0].pk]
    assert change(swapping=pair, names="Zed", leaving=[four.players[1].pk]).status_code == 302
    progress = progress_of(tournament)
    assert progress.tables[0].players[0] == three.players[0]
    assert player(club, "Zed").pk in progress.present
    assert four.players[1].pk not in progress.present
    settle(club, four)
    assert "Table 1 has a result" in change(swapping=pair).text
    assert "can no longer change" in change(table_size=2).text
