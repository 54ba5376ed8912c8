"""The form as a tired person leaves it, with no script to help."""

import re

import pytest
from django.test import Client
from django.utils.html import strip_tags

from tests.factories import (
    DAY,
    PASSWORD,
    admin_data,
    draft,
    form_data,
    log,
    make_club,
    places,
    player,
    untouched,
)
from tests.plays.test_form import ADA_WINS, NEW, edit_form
from tracker.plays import players, recording
from tracker.plays.drafts import SeatDraft
from tracker.plays.models import Change


def test_a_rematch_of_an_old_play_is_today_and_not_at_its_location(club, web):
    play = log(club, "Ada", "Ben", location="Attic")
    form = web.get(f"{NEW}?rematch={play.pk}").context["form"]
    assert (form["played_on"].value(), form["location"].value()) == (club.today(), "")
    assert form.seats[1]["name"].value() == "Ben"


def test_clearing_the_date_of_a_correction_keeps_it(club, web):
    play = log(club, "Ada", "Ben")
    web.post(
        f"/c/crag/plays/{play.pk}/edit/", edit_form(web, play) | {"played_on": "", "notes": "x"}
    )
    assert (club.plays.get().played_on, club.plays.get().notes) == (DAY, "x")


def test_an_answer_is_void_once_its_seat_is_retyped(club, web):
    log(club, "Olive", "Ben")
    data = form_data({"name": "Carmen", "winner": "on"}, {"name": "Ben"})
    web.post(NEW, data | {"seat0-name-asked": "Olve", "seat0-name-meant": "Olive"})
    assert places(club.plays.newest_first()[0]) == {"Carmen": 1, "Ben": 2}


def test_a_name_that_is_no_slip_is_not_asked_about_again(club, web):
    log(club, "Olive", "Benjamin")
    data = form_data({"name": "Olve", "winner": "on"}, {"name": "Benjamn"})
    page = web.post(NEW, data | {"seat0-name-meant": ""})
    assert [doubt.names for doubt in page.context["doubts"]] == [["Benjamin"]]
    assert page.context["form"].seats[0]["confirmed"].value() == "Olve"


@pytest.mark.parametrize("url", [NEW, "/c/crag/live/"])
@pytest.mark.parametrize("typed", ["Sam", "sa"])
def test_sam_offers_both_sams(club, web, url, typed):
    log(club, "Sam Smith", "Sam Jones", "Ben")
    data = form_data({"name": typed, "winner": "on"}, {"name": "Ben"}, mode="table")
    assert "Did you mean Sam Jones or Sam Smith?" in web.post(url, data).text
    assert web.post(url, data | {"seat0-name-meant": "Sam Smith"}).status_code == 302
    assert not club.players.filter(name=typed).exists()


def test_a_refusal_about_places_unfolds_them(web):
    def is_unfolded(page):
        return page.text.split("Turn order, places")[0].rsplit("<details", 1)[1].count("open")

    seats = [{"name": "Ada", "winner": "on"}, {"name": "Ben", "place": 1}]
    assert is_unfolded(web.post(NEW, form_data(*seats)))
    assert not is_unfolded(web.post(NEW, form_data({"name": "Ada"}, {"name": "Ben"})))


@pytest.mark.parametrize("seat", ["Priya", SeatDraft("Priya", guest=True)])
def test_a_correction_opened_before_an_anonymisation_does_not_undo_it(club, web, seat):
    play = log(club, "Ada", seat)
    data, url = edit_form(web, play) | {"notes": "Close"}, f"/c/crag/plays/{play.pk}/edit/"
    hidden = players.anonymise_player(player(club, "Priya"), None)
    (question,) = re.findall(
        "<fieldset[^>]*data-about[^>]*>(.*?)</fieldset>", web.post(url, data).text, re.S
    )
    assert f"Yes, {hidden}" in question
    assert "Priya" not in strip_tags(question)
    web.post(url, data | {"seat1-name-meant": hidden.name})
    assert {one.player for one in club.plays.get(notes="Close").seats.all()} >= {hidden}
    assert not club.players.filter(name="Priya").exists()


def test_nor_does_one_in_the_admin(club, admin_client):
    play = log(club, "Ada", "Priya")
    priya = player(club, "Priya")
    seats = [{"name": "Ada", "winner": "on"}, {"name": "Priya", "known": f"{priya.pk} Priya"}]
    players.anonymise_player(priya, None)
    url = f"/admin/plays/play/{play.pk}/change/"
    assert f'value="{priya.pk} Anonymous' in admin_client.get(url).text
    assert "reload this page" in admin_client.post(url, admin_data(club, *seats)).text
    assert not club.players.filter(name="Priya").exists()


def test_another_clubs_player_cannot_be_named_by_id(club, web):
    secret = players.add_player(make_club("other"), None, name="Secret")
    seats = [ADA_WINS[0] | {"known": f"{secret.pk} Ada"}, ADA_WINS[1]]
    assert "Secret" not in web.post(NEW, form_data(*seats), follow=True).text


def test_a_form_comes_back_after_a_lapsed_login_and_is_not_sent_by_itself(club):
    phone = Client()
    login = phone.post(NEW, form_data(*ADA_WINS, notes="What a night")).url
    page = phone.post(login, {"username": "olive", "password": PASSWORD}, follow=True)
    form = page.context["form"]
    assert "not saved yet" in page.text
    assert not club.plays.exists()
    assert not phone.get(NEW).context["form"].is_bound
    phone.post(NEW, untouched(form, *form.seats))
    assert club.plays.get().notes == "What a night"


def test_a_stale_correction_takes_up_a_fact_that_is_newer_than_the_play(club, web):
    play = log(club, "Ada", "Ben")
    entry = Change.objects.get(kind="play")
    del entry.content["location"]
    entry.save()
    url, shown = f"{play.get_absolute_url()}edit/", edit_form(web, play)
    recording.correct_play(play, draft("Ada", "Ben", location="Attic"), None)
    form = web.post(url, shown | {"notes": "Close"}).context["form"]
    web.post(url, untouched(form, *form.seats))
    assert club.plays.values_list("location", "notes").get() == ("Attic", "Close")


def test_a_stale_correction_takes_up_what_it_did_not_touch(club, web):
    play = log(club, Ada=3, Ben=1, notes="Two\nlines")
    mine = edit_form(web, play) | {"seat1-columns_claimed": 2, "notes": "Two\r\nlines"}
    recording.correct_play(play, draft(Ada=3, Ben=1, location="Pub", notes="Theirs"), None)
    url = f"/c/crag/plays/{play.pk}/edit/"
    form = web.post(url, mine).context["form"]
    web.post(url, untouched(form, *form.seats))
    play = club.plays.get()
    assert (play.location, play.notes, play.seats.last().columns_claimed) == ("Pub", "Theirs", 2)
