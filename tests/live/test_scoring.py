from io import BytesIO
from random import Random

import pytest
from django.core.management import CommandError, call_command
from pypdf import PdfReader

from games.events import Claim, Roll
from games.logbook import write_entry
from games.simulation import SimulatedPlayer, play_out
from games.variants import VARIANTS
from tests.factories import at_once, make_club, player, start_live, untouched
from tests.live.table import ROOT, Table
from tracker.exchange.formats import export
from tracker.exchange.importing.report import Choices
from tracker.exchange.importing.running import import_file
from tracker.exchange.reading import Source
from tracker.live import scoring
from tracker.plays import players
from tracker.plays.writing import StaleVersion
from tracker.rankings.rating.verifying import first_difference


def test_the_worked_example(api):
    table = Table(api)
    assert table.send("roll", dice=[5, 3, 4, 2])["moves"] == [[5, 9], [6, 8], [7, 7]]
    table.send("move", columns=[7, 7])
    table.send("roll", dice=[3, 3, 4, 5])
    state = table.send("move", columns=[6, 9])
    assert (state["phase"], state["climbers"]) == ("roll_or_stop", {"6": 1, "7": 2, "9": 1})
    assert state["bust_chance"] == pytest.approx(1 - 1185 / 1296)
    state = table.send("roll", dice=[1, 1, 1, 1])
    assert (state["seat"], state["phase"], state["climbers"]) == (1, "roll", {})


@pytest.mark.parametrize(
    ("event", "said"),
    [
        ({"type": "move", "columns": [8]}, "Column 8 would need a fourth climber."),
        ({"type": "move"}, "A move needs this field."),
        ({"type": "stop", "seat": 0}, "A stop has no such field."),
        ({"type": "stop"}, "Choose a move for this roll first."),
        ({"type": "roll"}, "Enter the four dice that were rolled."),
    ],
)
def test_an_illegal_event_changes_nothing_and_says_why(api, event, said):
    table = Table(api)
    for dice, columns in [([1, 1, 1, 2], [2, 3]), ([3, 3, 3, 3], [6, 6])]:
        table.send("roll", dice=dice)
        table.send("move", columns=columns)
    table.send("roll", dice=[3, 3, 4, 4])
    reply = table.attempt(**event)
    assert (reply.status_code, reply.json()["detail"]) == (400, said)
    assert api.get(table.url).json() == table.state


@pytest.mark.either_database
def test_a_whole_game_records_one_ordinary_play(club, api, web):
    table = Table(api, variant="jumping")
    for event, end in play_out([SimulatedPlayer(50)] * 2, Random(5), VARIANTS["jumping"]):  # noqa: B007
        table.send(**write_entry(event))
    (play,) = api.get(f"{ROOT}/plays/").json()["results"]
    assert (table.state["phase"], table.state["play"]) == ("over", play["id"])
    assert {seat["turn_order"] - 1: tuple(seat["columns"]) for seat in play["players"]} == {
        seat: end.columns_of(seat) for seat in range(2)
    }
    page = web.get(f"/c/crag/plays/{play['id']}/?step=1")
    assert "Who had the luck?" in page.text
    assert "Ada rolled." in page.text


def test_undoing_the_win_withdraws_the_play_and_winning_again_brings_it_back(club, api):
    table = Table(api, "claims", ["Ada", {"name": "Cousin", "guest": True}])
    play = table.send("claim", seat=0, columns=[6, 7, 8])["play"]
    assert table.attempt("claim", seat=1, columns=[2]).json()["detail"] == "The game is over."
    assert table.send("undo")["play"] is None
    assert not club.plays.exists()
    assert table.send("claim", seat=1, columns=[2, 3, 4])["play"] == play
    assert club.plays.get().seats.get(winner=True).player.name == "Cousin"
    assert first_difference(club) is None


def test_the_app_rolls_and_undo_gives_no_second_try(api):
    table = Table(api, "app")
    assert table.attempt("roll", dice=[1, 1, 1, 1]).json()["errors"][0]["field"] == "dice"
    rolled = table.send("roll")
    table.send("move", columns=rolled["moves"][0])
    assert table.send("undo")["dice"] == rolled["dice"]
    assert "cannot be taken back" in table.attempt("undo").text
    table.send("claims_only")
    assert table.send("undo")["dice"] == rolled["dice"]


def test_an_event_sent_twice_is_applied_once(api):
    table = Table(api)
    replies = [table.attempt("roll", dice=[1, 2, 3, 4]).status_code for _ in range(2)]
    assert replies == [200, 409]
    logged = api.get(f"{table.url}events/").json()["results"]
    assert logged == [{"version": 1, "type": "roll", "dice": [1, 2, 3, 4]}]


def test_two_phones_winning_at_once_record_one_play(transactional_db):
    club = make_club("crag")
    game = start_live(club, "claims")

    def win():
        try:
            return scoring.enter(game, Claim(0, (6, 7, 8)), 1, None).version
        except StaleVersion:
            return 0

    assert sorted(at_once(win, win, win)) == [0, 0, 2]
    assert club.plays.count() == 1


def test_a_game_has_a_limit_of_events(api, monkeypatch):
    monkeypatch.setattr(scoring, "MAX_EVENTS", 1)
    table = Table(api)
    table.send("roll", dice=[1, 2, 3, 4])
    assert "5,000 events" in table.attempt("undo").text


def test_a_bad_table_starts_nothing(club, api):
    for seats in (["Ada"], ["Ada", "ada"], ["Ada", None], ["Ada", 10**30], ["Ada", "\0"]):
        assert api.post(f"{ROOT}/live/", {"players": seats}).status_code == 400
    assert not club.players.exists()


def test_a_player_merged_during_the_game_gets_the_play(club, api):
    table = Table(api, "claims")
    players.merge_players(player(club, "Ada"), players.add_player(club, None, name="Adah"), None)
    assert table.send("claim", seat=0, columns=[2, 3, 4])["players"][0]["name"] == "Adah"
    assert player(club, "Adah").standing.wins == 1


def test_an_abandoned_game_leaves_the_club_page_and_can_be_taken_up(api, web):
    table = Table(api)
    assert table.page in web.get("/c/crag/").text
    api.delete(table.url)
    assert table.page not in web.get("/c/crag/").text
    assert "abandoned" in table.attempt("roll", dice=[1, 2, 3, 4]).text
    web.post(f"{table.page}abandon/", {"resume": ""})
    assert table.send("roll", dice=[1, 2, 3, 4])["phase"] == "move"


def test_a_table_that_lost_track_finishes_in_the_form(club, api, web):
    table = Table(api)
    assert table.send("claims_only")["mode"] == "claims"
    table.send("claim", seat=1, columns=[6, 7])
    form = web.get(f"{table.page}finish/").context["form"]
    data = untouched(form, *form.seats) | {"seat1-columns": [6, 7, 8], "seat1-columns_claimed": 3}
    for _twice in range(2):
        web.post(f"{table.page}finish/", data)
    seats = [(s.player.name, s.columns, s.turn_order) for s in club.plays.get().seats.all()]
    assert seats == [("Ben", (6, 7, 8), 2), ("Ada", (), 1)]
    assert api.get(table.url).json()["phase"] == "over"
    assert table.attempt("undo").status_code == 400


def test_on_the_page_an_only_move_is_made_and_undone_with_its_roll(club, web):
    game = start_live(club)
    page = game.get_absolute_url()
    web.post(f"{page}tap/", {"version": 1, "type": "roll", "dice": "1 1 1 1"})
    assert "Ada climbed 2 + 2." in web.get(page).text
    web.post(f"{page}tap/", {"version": 3, "type": "undo"})
    assert web.get(page).context["scene"].book.steps == ()


def test_the_odds_and_the_sums_can_be_hidden(club, web):
    game = scoring.enter(start_live(club), Roll((5, 3, 4, 2)), 1, None)
    page = game.get_absolute_url()
    assert [word in web.get(page).text for word in ("<b>6 + 8", "% risk")] == [True, True]
    web.post(f"{page}display/", {"hide_odds": "on", "hide_sums": "on"})
    reply = web.get(page)
    assert [word in reply.text for word in ("<b>6 + 8", "% risk")] == [False, False]
    assert reply.context["scene"].choices[1].pairs == [(4, 2), (5, 3)]


def test_polling_an_unchanged_game_is_cheap(public_club, client, django_assert_num_queries):
    game = start_live(public_club)
    url, headers = f"{game.get_absolute_url()}scene/", {"If-None-Match": f'"{game.stamp}"'}
    with django_assert_num_queries(2):
        assert client.get(url, headers=headers).status_code == 304
    scoring.enter(game, Roll((5, 3, 4, 2)), 1, None)
    assert "Ada chooses" in client.get(url, headers=headers).text


def test_the_admin_lists_games_and_their_logs(club, admin_client):
    game = scoring.enter(start_live(club), Roll((5, 3, 4, 2)), 1, None)
    assert "Ada, Ben" in admin_client.get("/admin/live/livegame/").text
    assert "[5, 3, 4, 2]" in admin_client.get(f"/admin/live/livegame/{game.pk}/change/").text


def test_a_club_with_everything_in_it_can_be_deleted(club, api, web):
    Table(api, "claims").send("claim", seat=0, columns=[6, 7, 8])
    web.post("/c/crag/delete/", {"name": "Crag"})
    assert web.get("/c/crag/").status_code == 404


def test_odds(client, db):
    assert client.get("/api/v1/odds/?columns=6,7,8").json()["rolls"] == 1192
    assert "<b>568</b>" in client.get("/rules/?explore&columns=2&columns=3&columns=12").text
    for bad in ("", "1", "2,3,4,5", "x"):
        assert client.get(f"/api/v1/odds/?columns={bad}").json()["errors"][0]["field"] == "columns"


def test_the_page_and_the_command_give_the_same_board(client, tmp_path):
    pdf = client.get("/print/?players=3&paper=letter").content
    assert "3 players" in PdfReader(BytesIO(pdf)).pages[0].extract_text()
    call_command("board", "--players=3", "--paper=letter", "-o", tmp_path / "board.pdf")
    assert (tmp_path / "board.pdf").read_bytes() == pdf
    assert client.get("/print/?players=5").status_code == 400
    with pytest.raises(CommandError, match="2 to 4 players, not 5"):
        call_command("board", "--players=5", "-o", tmp_path / "none.pdf")


def test_merging_two_at_one_table_breaks_neither_the_game_nor_the_export(club, api, web):
    table = Table(api, "claims")
    players.merge_players(player(club, "Ben"), player(club, "Ada"), None)
    assert "that seat is saved as a guest" in web.get(table.page).text
    table.send("claim", seat=0, columns=[2, 3, 4])
    assert [seat.player.is_guest for seat in club.plays.get().seats.all()] == [False, True]
    source = Source(BytesIO(b"".join(export(club, "json"))))
    assert import_file(make_club("copy"), source, Choices(), None, "").live_games == 1


def test_a_play_keeps_its_notes_through_an_undo_and_is_not_named_once_deleted(club, api):
    table = Table(api, "claims")
    url = f"{ROOT}/plays/{table.send('claim', seat=0, columns=[2, 3, 4])['play']}/"
    api.patch(url, {"notes": "Close", "played_on": "2025-01-01"})
    table.send("undo")
    table.send("claim", seat=1, columns=[2, 3, 4])
    assert [api.get(url).json()[key] for key in ("notes", "played_on")] == ["Close", "2025-01-01"]
    api.delete(url)
    assert api.get(table.url).json()["play"] is None


def test_finishing_in_the_form_takes_a_count_above_the_columns_followed(club, api, web):
    table = Table(api, "claims")
    table.send("claim", seat=0, columns=[7])
    form = web.get(f"{table.page}finish/").context["form"]
    data = untouched(form, *form.seats) | {"seat0-columns_claimed": 3}
    assert "completed or corrected" in web.post(f"{table.page}finish/", data, follow=True).text
    assert club.plays.get().seats.get(winner=True).finish[2:4] == (3, None)
