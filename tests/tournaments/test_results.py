"""A table's result is an ordinary play, however it arrives."""

from dataclasses import replace

import pytest
from django.core.exceptions import ValidationError

from games.events import Claim
from tests.clubs.holders import holding, holding_slip
from tests.factories import admin_data, at_once, form_data, log
from tests.tournaments.running import first_table, points, result_for, settle
from tracker.live import scoring
from tracker.plays import recording
from tracker.plays.drafts import PlayDraft
from tracker.plays.models import Play
from tracker.tournaments import rounds
from tracker.tournaments.organising import delete_tournament

PLAYS = "/api/v1/clubs/crag/plays/"


@pytest.fixture
def state(club):
    return first_table(club)


def seats(*names, counts=(3, 1, 0)):
    return [{"name": n, "columns_claimed": c} for n, c in zip(names, counts, strict=False)]


def faults(reply):
    return {error["field"]: error["detail"] for error in reply.json()["errors"]}


def test_a_result_is_rated_and_a_put_keeps_its_table(api, state):
    body = {"players": seats("Ada", "Ben", "Cy"), "table": state.table.pk}
    play = api.post(PLAYS, body, format="json").json()
    assert play["players"][0]["rating_change"] > 0
    body = {"players": seats("Cy", "Ben", "Ada"), "version": 1}
    assert api.put(f"{PLAYS}{play['id']}/", body, format="json").json()["table"] == state.table.pk
    assert points(state.table.tournament) == {"Cy": 6, "Ben": 3, "Ada": 0}


def test_a_tables_game_logged_as_an_ordinary_play_can_be_counted_for_it(club, web):
    today = {"on": club.today()}
    warm_up = log(club, "Ada", "Ben", "Cy", **today)
    table = first_table(club).table
    address = table.get_absolute_url()
    friendly = log(club, "Ada", "Ben", "Cy", rated=False, **today)
    for other in (warm_up, friendly, log(club, "Ada", "Ben", **today)):
        assert (
            "can no longer be"
            in web.post(f"{address}accept/", {"play": other.pk}, follow=True).text
        )
    phone, slip = holding(club), holding_slip(club, table.pk)
    names = [{"name": "Cy", "winner": "on"}, {"name": "Ada"}, {"name": "Ben"}]
    data = form_data(*names, played_on=club.today(), notes="Close")
    assert "count it for the table" in phone.post("/c/crag/plays/new/", data, follow=True).text
    assert "count it for the table" in web.get(address).text
    assert "would rate it twice" in slip.get(address).text
    play = club.plays.get(notes="Close")
    assert slip.post(f"{address}accept/", {"play": play.pk}).status_code == 403
    phone.post(f"{address}accept/", {"play": play.pk})
    assert club.plays.get(table=table.pk, notes="Close") == play
    assert points(table.tournament) == {"Cy": 6, "Ada": 1.5, "Ben": 1.5}


def test_other_players_are_refused_by_name_wherever_they_are_sent(
    club, api, web, admin_client, state
):
    table, wrong = state.table.pk, seats("Ada", "Ben", "Zed")
    assert faults(api.post(PLAYS, {"players": wrong, "table": table}, format="json")) == {
        "players[2].name": "Zed does not sit at this table.",
        "players": "Missing from this table’s result: Cy.",
    }
    live = {"players": ["Ada", "Ben", "Zed"], "table": table}
    play = settle(club, state)
    for reply in [
        web.post(f"/c/crag/tables/{table}/result/", form_data(*wrong)),
        web.post(f"/c/crag/plays/{play.pk}/edit/", form_data(*wrong, version=1)),
        admin_client.post("/admin/plays/play/add/", admin_data(club, *wrong, table=table)),
        api.post("/api/v1/clubs/crag/live/", live, format="json"),
    ]:
        assert "Zed does not sit at this table." in reply.text
    assert not club.players.filter(name="Zed").exists()


@pytest.mark.parametrize("table", [0, -1, 10**6, 10**30])
def test_a_table_that_is_not_there_is_refused(api, state, table):
    reply = api.post(PLAYS, {"players": seats("Ada", "Ben", "Cy"), "table": table}, format="json")
    assert (reply.status_code, list(faults(reply))) == (400, ["table"])


def test_a_result_cannot_be_a_friendly(club, state):
    with pytest.raises(ValidationError, match="cannot be a friendly"):
        recording.record_play(club, replace(result_for(club, state.table.pk), rated=False), None)


def test_a_second_report_is_the_same_play_or_a_conflict(api, state):
    def report(players):
        return api.post(PLAYS, {"players": players, "table": state.table.pk}, format="json")

    first = report(seats("Ada", "Ben", "Cy")).json()["id"]
    less = [{"name": "Cy"}, {"name": "Ada", "winner": True}, {"name": "Ben"}]
    assert report(less).json()["id"] == first
    for other in (seats("Ben", "Ada", "Cy"), seats("Ada", "Ben", "Cy", counts=(3, 2, 0))):
        reply = report(other)
        assert reply.status_code == 409
        assert "Ada beat Ben and Cy" in faults(reply)["table"]
    assert Play.objects.count() == 1


def test_two_phones_at_one_moment_make_one_play(transactional_db, club, state):
    one, other = at_once(*[lambda: settle(club, state)] * 2)
    assert one == other == Play.objects.get()


def test_a_slip_settles_its_own_table_only(club, state):
    other = first_table(club).table.pk
    phone, data = holding_slip(club, state.table.pk), form_data(*seats("Ada", "Ben", "Cy"))
    assert phone.post(f"/c/crag/tables/{other}/result/", data).status_code == 403
    assert phone.post(f"/c/crag/tables/{other}/live/").status_code == 403
    assert phone.post(f"/c/crag/tables/{state.table.pk}/result/", data).status_code == 302
    assert Play.objects.get().table == state.table.pk
    late = holding_slip(club, state.table.pk)
    reply = late.post(
        f"/c/crag/tables/{state.table.pk}/result/", form_data(*seats("Cy", "Ben", "Ada"))
    )
    assert "This table already has a result: Ada beat Ben and Cy." in reply.text


def test_restoring_keeps_to_one_play_a_table(club, state):
    recording.delete_play(first := settle(club, state), None)
    second = settle(club, state, (0, 3, 1))
    with pytest.raises(ValidationError, match="already has a result"):
        recording.restore_play(first, None)
    recording.delete_play(second, None)
    assert recording.restore_play(first, None).table == state.table.pk
    delete_tournament(state.table.tournament, None)
    assert recording.restore_play(second, None).table is None
    assert [*Play.objects.values_list("table", flat=True)] == [None, None]


def test_two_phones_share_one_live_game_whose_win_settles_the_table(club, web, state):
    address = f"/c/crag/tables/{state.table.pk}/live/"
    phone = holding_slip(club, state.table.pk)
    assert phone.post(address, {"mode": "claims"}).url == web.post(address, {"mode": "app"}).url
    game = club.live_games.get()
    assert game.players == state.players
    with pytest.raises(ValidationError, match="scoring a live game"):
        rounds.take_back_round(state.table.tournament, 1, None)
    game = scoring.enter(game, Claim(1, (2, 3, 4)), 1, None)
    assert (game.play.table, game.play.rated) == (state.table.pk, True)
    assert points(state.table.tournament)[state.players[1].name] == 6


def test_a_live_game_cannot_settle_a_table_a_second_time(club, state):
    draft = result_for(club, state.table.pk)
    game = scoring.start_game(club, draft.players, "standard", "claims", None, table=draft.table)
    play = settle(club, state)
    with pytest.raises(ValidationError, match="already has a result"):
        scoring.enter(game, Claim(1, (2, 3, 4)), 1, None)
    recording.correct_play(play, replace(PlayDraft.of(play), table=None), None)
    assert scoring.enter(game, Claim(1, (2, 3, 4)), 1, None).play.table == draft.table
