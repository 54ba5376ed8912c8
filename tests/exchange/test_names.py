"""Apostrophes in files."""

from io import BytesIO

import pytest

from tests.exchange.test_bgg import page, play
from tests.exchange.test_bgg import player as bgg_player
from tests.factories import log, make_club, player, store_namesakes
from tracker.exchange import formats
from tracker.exchange.importing.report import Choices, HasMistakes
from tracker.exchange.importing.running import import_file
from tracker.exchange.reading import Source
from tracker.plays import players

SHEET = "Date,Winner,Players\n2025-03-01,O’Dell,O’Dell & D´Arcy\n"
# What 1.0.0 stored on importing that sheet.
PLAY_KEY = "3fce07b5cab79362dae0731de174b62a"
PLAYER_KEYS = {
    "O’Dell": "bdf1221a6383cb1bb6c5b2b58236a0f9",
    "D´Arcy": "93e0d682a7f0873517c6de7a63315492",
}


def wins(club):
    return {one.name: one.seats.filter(winner=True).count() for one in club.players.regulars()}


def test_keys_stored_by_the_first_release_still_match(club, bring_in):
    logged = log(club, "Pat", "Sam")
    origin = club.imports.create(file_name="old.csv")
    club.play_keys.create(key=PLAY_KEY, play=logged, origin=origin)
    for key, now in zip(PLAYER_KEYS.values(), ["Pat", "Sam"], strict=True):
        club.player_keys.create(key=key, player=player(club, now), origin=origin)
    report = bring_in(SHEET + "2025-03-02,D´Arcy,O’Dell & D´Arcy\n2025-03-03,O'Dell,D'Arcy\n")
    assert (report.already_present, report.added) == (1, 2)
    assert wins(club) == {"Pat": 2, "Sam": 1}


def test_a_sheet_is_the_same_with_other_apostrophes(club, bring_in):
    sheet = SHEET + "2025-03-01,O'Dell,O’Dell & D'Arcy\n"
    assert bring_in(sheet).added == 2
    assert bring_in(sheet.replace("’", "'")).added == 0
    assert wins(club) == {"O’Dell": 2, "D´Arcy": 0}


@pytest.mark.parametrize(
    "file",
    [
        "Date,Player 1,Player 2,Winner\n2025-03-01,Ben,O’Dell,O`Dell\n",
        "Date,Player,Winner\n2025-03-01,Ben,O`Dell\n2025-03-01,O’Dell,O`Dell\n",
        "Date,Ben,O’Dell\n2025-03-01,1,3\n",
        page(play(players=[bgg_player("O’Dell", win=1, userid=7), bgg_player("Ben")])),
    ],
    ids=["seats", "rows", "columns", "bgg"],
)
def test_a_file_finds_the_player_with_any_apostrophe(club, bring_in, file):
    players.add_player(club, None, name="O'Dell")
    bring_in(file)
    assert wins(club) == {"O'Dell": 1, "Ben": 0}


@pytest.mark.parametrize(
    "file",
    [
        "Date,Player 1,Player 2,Winner\n2025-03-01,O'Dell,O’Dell,O’Dell\n",
        "Date,Winner,Loser\n2025-03-01,O’Dell,O'Dell\n",
        "Date,Player,Winner\n2025-03-01,O'Dell,O’Dell\n2025-03-01,O’Dell,O’Dell\n",
        "Date,O'Dell,O’Dell\n2025-03-01,1,3\n",
        page(play(players=[bgg_player("O'Dell"), bgg_player("O’Dell", win=1)])),
    ],
    ids=["seats", "loser", "rows", "columns", "bgg"],
)
def test_an_exact_spelling_picks_between_two(club, bring_in, file):
    store_namesakes(club)
    bring_in(file)
    assert wins(club) == {"O'Dell": 0, "O’Dell": 1}


def test_a_third_spelling_is_not_guessed_at(club, bring_in):
    store_namesakes(club)
    with pytest.raises(HasMistakes) as refused:
        bring_in(SHEET.replace("’", "`"))
    assert "could be" in refused.value.report.mistakes[0].reason


@pytest.mark.parametrize("already", [[], ["O’Dell"]])
@pytest.mark.parametrize(
    ("format", "streams"), [("json", False), ("bgstats", False), ("csv", False), ("csv", True)]
)
def test_two_stay_two_through_an_export(club, owner, format, streams, already):
    store_namesakes(club)
    for name in ["O'Dell", "O’Dell", "O’Dell"]:
        log(club, name, "Ben")
    other = make_club("other", owner)
    for name in already:
        players.add_player(other, None, name=name)
    source = Source(BytesIO(b"".join(formats.export(club, format))), streams_own_exports=streams)
    import_file(other, source, Choices(), None, "export")
    assert wins(other) == {"O'Dell": 1, "O’Dell": 2, "Ben": 0}
