"""A game and its play never drift apart: the play has the last word."""

import json
from importlib import import_module
from io import BytesIO
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from tests.factories import make_club, player
from tests.live.table import ROOT, Table
from tracker.exchange.formats import export
from tracker.exchange.importing.report import Choices
from tracker.exchange.importing.running import import_file
from tracker.exchange.reading import Source
from tracker.live.verdicts import Verdict
from tracker.plays import players

COUSIN = {"name": "Cousin", "guest": True}
BEN_WON = {"players": [{"name": "Ben", "winner": True}, {"name": "Ada"}]}
earlier_games = import_module("tracker.live.migrations.0003_settle_earlier_games")


def won_by_ada(api, seats=("Ada", "Ben")):
    table = Table(api, "claims", seats)
    return table, f"{ROOT}/plays/{table.send('claim', seat=0, columns=[6, 7, 8])['play']}/"


def copy_of(club, change=lambda game: None):
    content = json.loads(b"".join(export(club, "json")))
    change(content["live_games"][0])
    copy = make_club("copy")
    import_file(copy, Source(BytesIO(json.dumps(content).encode())), Choices(), None, "")
    return copy.live_games.get()


def scored(*, ben):
    ada = {"name": "Ada", "columns": [6, 7, 8], "turn_order": 1}
    return {"players": [ada, {"name": "Ben", "columns": [], "turn_order": 2} | ben]}


@pytest.mark.parametrize(
    ("correction", "winner"),
    [
        (BEN_WON, "Ben"),
        (scored(ben={"columns": [2]}), "Ada"),
        (scored(ben={"columns": None}), "Ada"),
        (scored(ben={"name": "Cy"}), "Ada"),
        (scored(ben={"guest": True}), "Ada"),
        ({"variant": "jumping"}, "Ada"),
    ],
)
def test_a_correction_is_shown_and_cannot_be_wiped(api, correction, winner):
    table, play = won_by_ada(api)
    corrected = api.patch(play, correction).json()
    state = api.get(table.url).json()
    assert (state["winner"], state["corrected"]) == (winner, True)
    assert table.attempt("undo").json()["errors"][0]["code"] == "play_changed"
    assert api.get(play).json() == corrected


def test_a_correction_that_is_taken_back_frees_the_undo(api):
    table, play = won_by_ada(api)
    api.patch(play, BEN_WON)
    api.patch(play, scored(ben={}))
    assert table.send("undo")["winner"] is None


def test_a_deleted_play_has_no_winner_until_it_is_restored(api):
    table, play = won_by_ada(api, ["Ada", COUSIN])
    api.delete(play)
    assert api.get(table.url).json()["winner"] is None
    assert "was deleted" in table.attempt("undo").text
    api.post(f"{play}restore/")
    assert table.send("undo")["status"] == "playing"


def test_renaming_and_merging_are_not_corrections(club, api):
    table, _play = won_by_ada(api, ["Ada", COUSIN])
    table.send("undo")
    table.send("claim", seat=1, columns=[2, 3, 4])
    players.merge_players(player(club, "Ada"), players.add_player(club, None, name="Adah"), None)
    name = players.anonymise_player(player(club, "Cousin"), None).name
    state = api.get(table.url).json()
    assert (state["winner"], state["players"][1]["name"], state["corrected"]) == (name, name, False)
    table.send("undo")


@pytest.mark.parametrize("abandoned", [False, True])
def test_restoring_a_withdrawn_play_ends_its_game(api, abandoned):
    table, play = won_by_ada(api)
    table.send("undo")
    if abandoned:
        api.delete(table.url)
    api.post(f"{play}restore/")
    state = api.get(table.url).json()
    assert (state["status"], state["phase"], state["winner"]) == ("logged", "over", "Ada")
    assert table.attempt("claim", seat=1, columns=[2, 3, 4]).status_code == 400
    assert api.delete(table.url).status_code == 400


def test_a_follower_hears_of_a_correction(club, api, web):
    table, play = won_by_ada(api)
    headers = {"If-None-Match": f'"{web.get(table.page).context["stamp"]}"'}
    assert web.get(f"{table.page}scene/", headers=headers).status_code == 304
    api.patch(play, BEN_WON)
    shown = web.get(f"{table.page}scene/", headers=headers).text
    assert [words in shown for words in ("Ben wins!", "corrected by hand", "Undo")] == [1, 1, 0]


@pytest.mark.parametrize("corrected", [False, True])
def test_an_export_keeps_the_verdict(club, api, corrected):
    _table, play = won_by_ada(api, ["Ada", COUSIN])
    if corrected:
        api.patch(play, BEN_WON)
    game = copy_of(club)
    assert Verdict(game, game.logbook().position).was_corrected == corrected


def test_an_abandoned_game_in_a_file_yields_to_its_play(club, api):
    won_by_ada(api)
    assert copy_of(club, lambda game: game.update(status="abandoned", events=[])).status == "logged"


def test_an_upgrade_settles_games_that_had_drifted(club, api):
    for restored in (True, False):
        table, play = won_by_ada(api)
        table.send("undo")
        if restored:
            api.post(f"{play}restore/")
    Table(api)
    club.live_games.update(status="abandoned", started_at=None)
    for operation in earlier_games.Migration.operations:
        operation.code(apps, SimpleNamespace(connection=connection))
    drifted, withdrawn, empty = club.live_games.order_by("pk")
    assert [drifted.status, withdrawn.status, empty.status] == ["logged", "abandoned", "abandoned"]
    assert (drifted.started_at, empty.started_at) == (drifted.events.first().at, None)
