"""Finishing a live game in the ordinary form, with no script."""

import pytest

from games.events import Claim
from tests.factories import log, player, start_live, untouched
from tracker.live import scoring
from tracker.plays import players

WON = {"seat0-winner": "on"}


@pytest.fixture
def game(club):
    game = scoring.enter(start_live(club, "claims"), Claim(0, (6,)), 1, None)
    return scoring.enter(game, Claim(1, (7,)), 2, None)


def opened(web, game):
    form = web.get(f"{game.get_absolute_url()}finish/").context["form"]
    return untouched(form, *form.seats)


def finish(web, game, data):
    return web.post(f"{game.get_absolute_url()}finish/", data)


def stored(club):
    return [(s.player.name, s.columns_claimed, s.columns) for s in club.plays.get().seats.all()]


@pytest.mark.parametrize(
    ("changes", "ada", "ben"),
    [
        (WON, (None, None), (1, (7,))),
        (WON | {"seat1-columns_claimed": ""}, (None, None), (None, None)),
        ({"seat0-columns": [2, 3, 6]}, (3, (2, 3, 6)), (1, (7,))),
        ({"seat0-columns_claimed": 4, "seat1-columns_claimed": 0}, (4, None), (0, ())),
    ],
)
def test_the_board_gives_way_to_what_the_person_changed(club, web, game, changes, ada, ben):
    finish(web, game, opened(web, game) | changes)
    assert stored(club) == [("Ada", *ada), ("Ben", *ben)]


def test_ticked_columns_are_never_dropped(club, web, game):
    page = finish(
        web, game, opened(web, game) | {"seat0-columns": [6, 8], "seat0-columns_claimed": 3}
    )
    assert "the list of columns has 2" in page.text
    assert page.context["form"].seats[0]["columns"].value() == ["6", "8"]
    assert not club.plays.exists()


def test_cancel_leads_back_to_the_game(web, game):
    page = web.get(f"{game.get_absolute_url()}finish/")
    assert page.context["view"].cancel_url() == game.get_absolute_url()


def test_the_same_game_from_someone_else_is_asked_about(club, web, game, member):
    theirs = log(club, "Ada", "Ben", by=member, on=club.today())
    data = opened(web, game) | WON
    assert "Same game, or a rematch?" in finish(web, game, data).text
    assert finish(web, game, data | {"drop": theirs.pk}).url == theirs.get_absolute_url()
    assert (club.plays.get(), club.live_games.get().status) == (theirs, "abandoned")


def test_two_at_the_table_who_were_merged_finish_as_a_player_and_a_guest(club, web, game):
    players.merge_players(player(club, "Ben"), player(club, "Ada"), None)
    finish(web, game, opened(web, game) | WON)
    assert [seat.player.is_guest for seat in club.plays.get().seats.all()] == [False, True]
    assert [one.name for one in club.players.regulars()] == ["Ada"]


def test_a_player_merged_into_someone_else_finishes_as_them(club, web, game):
    players.merge_players(player(club, "Ada"), players.add_player(club, None, name="Eve"), None)
    finish(web, game, opened(web, game) | WON)
    assert stored(club)[0][0] == "Eve"


def test_a_game_that_moved_on_is_not_ended_unasked(club, web, game):
    data = opened(web, game) | {"seat0-columns": [2, 3, 6]}
    scoring.enter(game, Claim(1, (9,)), 3, None)
    page = finish(web, game, data)
    assert "has moved on" in page.text
    assert not club.plays.exists()
    finish(web, game, data | {"game_version": page.context["form"]["game_version"].value()})
    assert stored(club)[0] == ("Ada", 3, (2, 3, 6))


def test_a_game_that_was_won_meanwhile_keeps_its_result_and_says_so(club, web, game):
    data = opened(web, game) | WON
    scoring.enter(game, Claim(1, (8, 9)), 3, None)
    assert "yours is not saved" in finish(web, game, data).text
    assert stored(club)[0][0] == "Ben"


def test_a_board_on_which_nothing_was_followed_gives_no_counts(club, web):
    game = start_live(club, "claims")
    finish(web, game, opened(web, game) | WON)
    assert stored(club) == [("Ada", None, None), ("Ben", None, None)]
