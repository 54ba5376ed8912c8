"""Other parts are told of a merge, and upgrades bring earlier merges to the same state."""

from importlib import import_module
from io import BytesIO
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from tests.factories import log, player, start_live
from tracker.exchange.importing.report import Choices
from tracker.exchange.importing.running import import_file
from tracker.exchange.reading import Source
from tracker.plays import players
from tracker.rankings.rating.tables import DERIVED_MODELS


def merge_as_released(gone, into):
    """As 1.0.0 left it, and then upgraded."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(players.players_merged, "send", lambda *args, **kwargs: [])
        players.merge_players(gone, into, None)
    for name in ("live.migrations.0004", "exchange.migrations.0003"):
        migration = import_module(f"tracker.{name}_follow_earlier_merges")
        migration.follow_merges(apps, SimpleNamespace(connection=connection))


@pytest.fixture(
    params=[merge_as_released, lambda gone, into: players.merge_players(gone, into, None)],
    ids=["upgraded", "new"],
)
def merge(request, club):
    return lambda gone, into: request.param(player(club, gone), player(club, into))


def test_live_seats_move_unless_both_sit_at_the_table(club, merge):
    apart = start_live(club, names=("Bob", "Cy"))
    together = start_live(club, names=("Bob", "Robert"))
    merge("Bob", "Robert")
    seated = [
        [seat.player.name for seat in type(g).objects.get(pk=g.pk).seats.all()]
        for g in (apart, together)
    ]
    assert seated == [["Robert", "Cy"], ["Bob", "Robert"]]


def test_a_file_that_names_a_merged_player_finds_the_other(club, merge):
    log(club, "Bob", "Cy")
    log(club, "Robert", "Cy")
    merge("Bob", "Robert")
    sheet = Source(BytesIO(b"Date,Winner,Loser\n2024-01-05,Bob,Cy"))
    assert import_file(club, sheet, Choices(), None, "a.csv").new_players == []
    assert player(club, "Robert").seats.count() == 3


def test_every_table_of_rankings_but_seasons_is_listed_as_derived():
    models = set(apps.get_app_config("rankings").get_models())
    assert {model.__name__ for model in models - set(DERIVED_MODELS)} == {"Season"}
