import pytest
from django.core.exceptions import ValidationError

from tests.factories import log, make_club, make_user, places, player
from tracker.plays import players, recording
from tracker.plays.drafts import SeatDraft
from tracker.plays.history import steps_of


def test_adding_a_retired_players_name_points_to_them(club, web):
    ada = players.add_player(club, None, name="Ada", is_retired=True)
    page = web.post("/c/crag/players/", {"name": "ada"})
    assert f"Ada (player {ada.pk}) is retired" in page.context["form"].errors["name"][0]
    assert f"/players/{ada.pk}/edit/" in page.text


def test_deleting_a_player_with_plays_offers_the_alternatives(club, web):
    log(club, "Ada", "Ben")
    page = web.post(f"/c/crag/players/{player(club, 'Ada').pk}/delete/", follow=True)
    assert "Retire or anonymise them instead" in page.text
    assert club.players.count() == 2


def test_a_deleted_players_name_is_free_again(club):
    players.delete_player(players.add_player(club, None, name="Ada"), None)
    assert players.add_player(club, None, name="Ada") == club.players.get()


def test_merging_keeps_all_plays_and_the_account(club, member):
    first, second = log(club, "Ada", "Ben"), log(club, "Ben", "Adah")
    adah = players.update_player(player(club, "Adah"), None, account=member)
    ada = players.merge_players(adah, player(club, "Ada"), None)
    assert (places(first), places(second)) == ({"Ada": 1, "Ben": 2}, {"Ben": 1, "Ada": 2})
    assert (ada.user, club.players.count()) == (member, 2)


def test_players_who_shared_a_play_cannot_be_merged(club):
    play = log(club, "Ada", "Ben")
    with pytest.raises(ValidationError, match=f"both sat in play {play.pk} of 2025-03-14"):
        players.merge_players(player(club, "Ada"), player(club, "Ben"), None)


def test_merging_never_crosses_clubs(club):
    stranger = players.add_player(make_club("other"), None, name="Ada")
    with pytest.raises(ValidationError, match="of this club"):
        players.merge_players(players.add_player(club, None, name="Ada"), stranger, None)


def test_a_guest_can_become_a_regular(club):
    play = log(club, "Ada", SeatDraft("Vi", guest=True))
    players.merge_players(player(club, "Vi"), players.add_player(club, None, name="Viv"), None)
    assert places(play) == {"Ada": 1, "Viv": 2}


def test_anonymising_reaches_old_names_merged_names_and_deleted_plays(club, member):
    kept, deleted = log(club, "Secret1", "Ben"), log(club, "Secret2", "Ben")
    recording.delete_play(deleted, None)
    person = players.merge_players(player(club, "Secret2"), player(club, "Secret1"), None)
    players.update_player(person, None, name="Secret3", account=member)
    person = players.anonymise_player(person, None)
    shown = [step.change.content for play in (kept, deleted) for step in steps_of(play)]
    stored = [change.content for change in club.changes.all()]
    assert "Secret" not in f"{shown} {stored} {places(recording.restore_play(deleted, None))}"
    assert person.user is None


def test_only_a_members_account_links_and_only_once(club, member):
    players.add_player(club, None, name="Max", account=member)
    with pytest.raises(ValidationError, match="already linked to Max"):
        players.add_player(club, None, name="Ada", account=member)
    with pytest.raises(ValidationError, match="Only a member"):
        players.add_player(club, None, name="Ada", account=make_user("stranger"))


@pytest.mark.parametrize("face", ["page", "api", "admin"])
def test_a_play_is_restored_although_two_of_its_players_are_merged(
    club, web, api, admin_client, face
):
    play = log(club, "Adah", "Ada", "Ben")
    recording.delete_play(play, None)
    players.merge_players(player(club, "Adah"), player(club, "Ada"), None)
    if face == "page":
        reply = web.post(f"/c/crag/plays/{play.pk}/restore/", follow=True)
    elif face == "api":
        reply = api.post(f"/api/v1/clubs/crag/plays/{play.pk}/restore/")
    else:
        chosen = {"action": "restore", "_selected_action": play.pk}
        reply = admin_client.post("/admin/plays/play/?state=deleted", chosen, follow=True)
    assert "Adah is seated as a guest" in reply.text
    seated = {seat.player.name: seat.player.is_guest for seat in play.seats.all()}
    assert seated == {"Adah": True, "Ada": False, "Ben": False}


def test_of_two_merged_into_a_third_one_is_restored_as_the_third(club):
    play = log(club, "Adah", "Adda")
    recording.delete_play(play, None)
    ada = players.add_player(club, None, name="Ada")
    for name in ("Adah", "Adda"):
        players.merge_players(player(club, name), ada, None)
    assert places(recording.restore_play(play, None)) == {"Ada": 1, "Adda": 2}
