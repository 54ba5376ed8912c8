"""A tournament outlasts merging, anonymising, and a journey through a file."""

import json
from io import BytesIO

import pytest
from django.core.exceptions import ValidationError

from tests.factories import log, make_club, player
from tests.tournaments.running import make_tournament, play_round, points, result_for
from tracker.exchange.formats import export
from tracker.exchange.importing.report import Choices, HasMistakes
from tracker.exchange.importing.running import import_file, undo_import
from tracker.exchange.reading import Source
from tracker.live.scoring import start_game
from tracker.plays import players
from tracker.tournaments import entries
from tracker.tournaments.models import TableSeat
from tracker.tournaments.progress import progress_of
from tracker.tournaments.rounds import seat_next_round


def exported(club):
    return json.loads(b"".join(export(club, "json")))


def bring_in(club, document):
    source = Source(BytesIO(json.dumps(document).encode()))
    return import_file(club, source, Choices(), None, "club.json")


def test_merging_an_entrant_into_an_outsider_moves_their_seats(club):
    log(club, "Adah", "Zed")
    play_round(tournament := make_tournament(club))
    before = points(tournament)
    players.merge_players(player(club, "Ada"), player(club, "Adah"), None)
    assert points(tournament) == {"Adah": before.pop("Ada"), **before}
    logged = club.changes.filter(kind="tournament").latest("number").content
    assert logged["entrants"][0]["player"] == player(club, "Adah").pk


@pytest.mark.parametrize("format", ["points", "knockout"])
def test_two_entrants_become_one_with_the_results_of_both(club, format):
    tournament = make_tournament(club, format=format)
    one, other = (state.players[0] for state in play_round(tournament).tables)
    players.merge_players(one, other, None)
    assert (points(tournament)[other.name], len(points(tournament))) == (12, 6)
    seated = [seat for state in play_round(tournament).tables for seat in state.players]
    assert seated.count(other) == 1
    assert progress_of(tournament).champions


def test_two_entrants_at_one_waiting_table_keep_one_seat(club):
    tournament = make_tournament(club)
    gone, kept, *others = seat_next_round(tournament, None).tables[0].players
    players.merge_players(gone, kept, None)
    assert progress_of(tournament).tables[0].players == [kept, *others]


def test_an_anonymised_entrant_keeps_their_points_and_loses_their_name(club, owner, web):
    play_round(tournament := make_tournament(club, ["Zebedee", "Ben", "Cy"]))
    earned = points(tournament)["Zebedee"]
    name = players.anonymise_player(player(club, "Zebedee"), None).name
    assert points(tournament)[name] == earned
    assert name in web.get(f"{tournament.get_absolute_url()}tv/").text
    assert "Zebedee" not in json.dumps([exported(club), *club.changes.values_list("content")])


def test_an_entrant_cannot_be_deleted_but_the_club_can(club):
    tournament = make_tournament(club)
    with pytest.raises(ValidationError, match="Ada is entered in Cup"):
        players.delete_player(player(club, "Ada"), None)
    entries.withdraw(tournament, player(club, "Ada").pk, None)
    players.delete_player(player(club, "Ada"), None)
    play_round(tournament)
    club.delete()
    assert not TableSeat.objects.exists()


def test_a_tournament_goes_through_an_export_once_and_is_undone(club):
    tournament = make_tournament(club, final=True)
    entries.withdraw(tournament, play_round(tournament).tables[0].players[0].pk, None)
    draft = result_for(club, seat_next_round(tournament, None).tables[0].table.pk)
    start_game(club, draft.players, "standard", "claims", None, table=draft.table)
    other, document = make_club("other"), exported(club)
    report = bring_in(other, document)
    assert (report.tournaments, exported(other)["tournaments"]) == (1, document["tournaments"])
    assert points(other.tournaments.get()) == points(tournament)
    assert not bring_in(other, document).adds_anything
    assert not bring_in(club, document).adds_anything
    later = make_tournament(other, ["Ada", "Ben"])
    undo_import(report.record, None)
    assert ([*other.tournaments.all()], other.plays.count()) == ([later], 0)
    assert sorted(other.players.values_list("name", flat=True)) == ["Ada", "Ben"]


def test_a_damaged_tournament_is_a_mistake_and_nothing_is_imported(club):
    play_round(make_tournament(club))
    other, document = make_club("other"), exported(club)
    (record,) = document["tournaments"]
    for damage in [
        {"entrants": record["entrants"][1:]},
        {"table_size": 2},
        {"rounds": 99},
        {"seating": record["seating"] * 3},
        {"seating": [{"tables": []}]},
        {"seating": [{"tables": [{"players": [7]}]}]},
        {"format": None},
    ]:
        with pytest.raises(HasMistakes, match="Tournament 1"):
            bring_in(other, document | {"tournaments": [record | damage]})
    assert not other.players.exists()
