"""Friendlies go out in every format, and come back as friendlies."""

import json
from io import BytesIO

import pytest

from tests.factories import log, make_club
from tracker.exchange.formats import export
from tracker.exchange.readers.sheets.exports import players_of_export
from tracker.live.scoring import start_game
from tracker.plays.drafts import SeatDraft


def exported(club, kind="csv"):
    return b"".join(export(club, kind))


def flags(club):
    return list(club.plays.order_by("played_on", "position").values_list("rated", flat=True))


def as_of_first_release(sheet):
    return b"".join(line.rpartition(b",")[0] + b"\r\n" for line in sheet.splitlines())


@pytest.fixture
def mixed(club):
    log(club, "Ada", "Ben")
    log(club, "Ben", "Ada", rated=False)
    return club


@pytest.mark.parametrize("kind", ["csv", "json", "bgstats"])
def test_a_friendly_survives_an_export(mixed, bring_in, kind):
    bring_in(exported(mixed, kind), other := make_club("elsewhere"))
    assert flags(other) == [True, False]
    assert other.rated_seats.count() == 2


def test_a_live_friendly_survives_an_export_and_an_older_file_is_rated(mixed, bring_in):
    start_game(mixed, [SeatDraft("Ada"), SeatDraft("Ben")], "standard", "app", None, rated=False)
    bring_in(file := exported(mixed, "json"), other := make_club("elsewhere"))
    assert not other.live_games.get().rated
    older = json.loads(file)
    for record in older["plays"] + older["live_games"]:
        del record["rated"]
    bring_in(json.dumps(older), third := make_club("third"))
    assert (flags(third), third.live_games.get().rated) == ([True, True], True)


def test_a_sheet_of_the_first_release_is_still_an_export(mixed, bring_in):
    sheet = as_of_first_release(exported(mixed))
    assert sheet.splitlines()[0].endswith(b",play_uuid")
    assert players_of_export(BytesIO(sheet)) == {"Ada", "Ben"}
    report = bring_in(sheet, other_edits="correct")
    assert (report.already_present, report.edits, flags(mixed)) == (2, [], [True, False])


def test_changing_the_last_column_is_offered_as_a_correction(mixed, bring_in):
    sheet = exported(mixed).replace(b",yes\r\n", b",no\r\n")
    assert len(bring_in(sheet).edits) == 1
    assert flags(mixed) == [True, False]
    bring_in(sheet, other_edits="correct")
    assert flags(mixed) == [False, False]


@pytest.mark.parametrize(
    ("heading", "cells", "expected"),
    [
        ("Rated", ["yes", "no", ""], [True, False, True]),
        ("Friendly?", ["", "x", "no"], [True, False, True]),
        ("Rated", ["8", "0", "7"], [True, True, True]),
        ("Rated", ["fun", "dull", "fun"], [True, True, True]),
    ],
)
def test_anyones_sheet_can_mark_friendlies(club, bring_in, heading, cells, expected):
    rows = [f"2025-03-1{day},Ada,Ben,{cell}" for day, cell in enumerate(cells)]
    bring_in("\n".join([f"Date,Winner,Loser,{heading}", *rows]))
    assert flags(club) == expected


def test_a_row_like_a_stored_friendly_is_noticed(mixed, bring_in):
    bring_in("Date,Winner,Loser\n2025-03-14,Ben,Ada", skip_twins=True)
    assert flags(mixed) == [True, False]
