import pytest

from tests.factories import at_once, make_club, start_live
from tests.live.table import Table
from tracker.live import scoring
from tracker.live.names import split_at_difference
from tracker.plays.drafts import SeatDraft

GUEST = {"guest": True}


def rematch(game, *names):
    seats = [SeatDraft(name) for name in names or ("Ben", "Ada")]
    return scoring.start_game(game.club, seats, "standard", "claims", None, rematch_of=game)


def test_two_phones_that_start_the_rematch_get_one_game(transactional_db):
    club = make_club("crag")
    game = start_live(club)
    first, second = at_once(lambda: rematch(game), lambda: rematch(game, "Ada", "Ben"))
    assert first == second == club.live_games.get(pk=game.pk).rematch


def test_other_people_get_a_game_of_their_own_and_take_nobody_along(club):
    game = start_live(club)
    first = rematch(game)
    assert rematch(game, "Ada", "Cy") != first
    assert club.live_games.get(pk=game.pk).rematch == first


def test_a_rematch_that_has_ended_makes_way_for_another(club):
    game = start_live(club)
    first = rematch(game)
    scoring.set_abandoned(first, True, None)
    second = rematch(game)
    assert first != second == club.live_games.get(pk=game.pk).rematch


@pytest.mark.parametrize(
    ("seats", "names"),
    [
        (["Ada", GUEST], ["Ada", "Guest"]),
        ([GUEST, "Guest 1", GUEST], ["Guest 2", "Guest 1", "Guest 3"]),
        ([GUEST | {"name": "ada"}, "Ada"], ["ada 1", "Ada"]),
        ([GUEST | {"name": "x" * 60}] * 2, ["x" * 58 + " 1", "x" * 58 + " 2"]),
    ],
)
def test_guests_keep_names_of_their_own_in_the_game_and_its_play(club, api, seats, names):
    state = Table(api, "claims", seats).send("claim", seat=0, columns=[2, 3, 4])
    assert [one["name"] for one in state["players"]] == names
    assert [seat.player.name for seat in club.plays.get().seats.order_by("turn_order")] == names


def test_guests_stored_under_one_name_are_shown_apart(club, api):
    table = Table(api, "claims", [GUEST, GUEST])
    club.players.update(name="Guest")
    assert table.send("claim", seat=1, columns=[2, 3, 4])["winner"] == "Guest 2"


@pytest.mark.parametrize(
    ("other", "parts"),
    [
        ("Alexandra Jones", ("Alexandra ", "Smith")),
        ("Alexandra Stone", ("Alexandra ", "Smith")),
        ("Alexandra Smits", ("Alexandra Smit", "h")),
        ("Alexandra Smithson", ("Alexandra Smith", "")),
        ("Alice", ("Alexandra Smith", "")),
    ],
)
def test_a_name_is_split_where_it_differs(other, parts):
    assert split_at_difference("Alexandra Smith", ["Alexandra Smith", other]) == parts


def test_a_short_last_word_is_kept_whole():
    names = [f"Alexandra Smith {end}" for end in ("II", "III", "VIII", "VII")]
    assert [split_at_difference(name, names)[1] for name in names] == ["II", "III", "VIII", "VII"]
