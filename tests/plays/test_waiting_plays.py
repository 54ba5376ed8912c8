"""Plays that come from the browser's outbox, where a reply may have been lost."""

import pytest

from tests.factories import draft, form_data, log, places, player
from tests.plays.test_form import ADA_WINS, NEW, edit_form
from tracker.once.models import Receipt
from tracker.plays import players, recording
from tracker.web.outbox import account_tag

BEN_WINS = [{"name": "Ada", "columns_claimed": 0}, {"name": "Ben", "columns_claimed": 3}]
DROP = {"drop": "", "submission": "one"}


@pytest.fixture
def send(web, owner):
    def sending(key, data, replaces="", url=NEW):
        headers = {"Topout-Account": account_tag(owner), "Topout-Replaces": replaces}
        return web.post(url, data, headers=headers | {"Idempotency-Key": key})

    return sending


def play(*seats, **fields):
    return form_data(*seats, submission="one", **fields)


@pytest.mark.parametrize("first_arrives", ["before", "after", "a month before"])
def test_a_changed_play_is_stored_once_as_changed(club, send, first_arrives):
    if first_arrives != "after":
        send("a", play(*ADA_WINS))
    if first_arrives == "a month before":
        Receipt.objects.all().delete()
    assert send("b", play(*BEN_WINS), replaces="a").status_code == 200
    if first_arrives == "after":
        send("a", play(*ADA_WINS))
    assert places(club.plays.get()) == {"Ben": 1, "Ada": 2}


def test_it_can_be_changed_again_and_again_and_keeps_its_guest(club, send):
    seats = [*ADA_WINS, {"name": "Vi", "guest": "on"}]
    for key, earlier in [("a", ""), ("b", "a"), ("c", "a b")]:
        assert send(key, play(*seats, notes=key), replaces=earlier).status_code == 200
    assert club.plays.get().notes == "c"
    assert club.players(manager="with_removed").filter(name="Vi").count() == 1


def test_a_change_never_overwrites_someone_elses_unasked(club, send, member):
    send("a", play(*ADA_WINS))
    recording.correct_play(club.plays.get(), draft(Ada=3, Ben=1, notes="theirs"), member)
    refusal = send("b", play(*BEN_WINS), replaces="a").json()
    assert "theirs" in refusal["html"]
    assert club.plays.get().notes == "theirs"
    send("c", play(*BEN_WINS, **refusal["seen"]), replaces="a b")
    assert places(club.plays.get())["Ben"] == 1


@pytest.mark.parametrize("first_arrives", ["before", "after"])
def test_a_dropped_play_does_not_count(club, send, first_arrives):
    if first_arrives == "before":
        send("a", play(*ADA_WINS))
    assert send("b", DROP, replaces="a").status_code == 200
    send("a", play(*ADA_WINS))
    assert not club.plays.exists()


def test_a_play_that_someone_has_since_corrected_is_not_dropped(club, send, member):
    send("a", play(*ADA_WINS))
    kept = recording.correct_play(club.plays.get(), draft("Ben", "Ada"), member)
    assert send("b", DROP, replaces="a").json()["play"] == kept.get_absolute_url()
    assert club.plays.get() == kept


def test_a_correction_can_be_changed_but_says_when_it_is_too_late_to_drop(club, web, send):
    stored = log(club, "Ada", "Ben")
    data, url = edit_form(web, stored), f"/c/crag/plays/{stored.pk}/edit/"
    send("a", data | {"notes": "first"}, url=url)
    send("b", data | {"notes": "second"}, "a", url)
    assert "already reached the server" in send("c", DROP, "a b", url).json()["message"]
    assert club.plays.get().notes == "second"


def test_a_player_merged_meanwhile_is_asked_about(club, send):
    log(club, "Adda", "Ben")
    adda = player(club, "Adda")
    players.merge_players(adda, players.add_player(club, None, name="Countess"), None)
    seats = [{"name": "Adda", "known": f"{adda.pk} Adda", "winner": "on"}, {"name": "Ben"}]
    assert "has since become Countess" in send("a", play(*seats)).json()["html"]
    assert club.plays.count() == 1


def test_a_refusal_names_the_fields_and_keeps_names_as_text(send):
    seats = [{"name": "<i>Ada", "winner": "on", "place": 2}, {"name": "Ben"}]
    refusal = send("a", play(*seats)).json()
    assert refusal["faulty"].count("place") == 1
    assert "&lt;i&gt;Ada won" in refusal["html"]


def test_same_game_leads_to_that_play_and_stores_nothing(club, send, member):
    theirs = log(club, "Ada", "Ben", by=member)
    assert send("a", play(*ADA_WINS)).json()["message"] == "Same game, or a rematch?"
    reply = send("b", play(*ADA_WINS, drop=theirs.pk), replaces="a")
    assert reply.json()["outcome"] == theirs.get_absolute_url()
    assert club.plays.get() == theirs
