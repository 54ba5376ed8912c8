from datetime import UTC, date, datetime, timedelta
from itertools import pairwise
from unittest import mock

import pytest
from django.db.models import F

from tests.factories import draft, log, player
from tracker.plays import players, recording
from tracker.plays.drafts import SeatDraft
from tracker.plays.picking import picker


def test_guests_the_retired_and_the_anonymised_are_left_out(club):
    log(club, "Ada", "Ben", "Old", "Gone")
    log(club, "Cy", "Ben", SeatDraft("Vi", guest=True))
    players.update_player(player(club, "Old"), None, is_retired=True)
    players.anonymise_player(player(club, "Gone"), None)
    offered = picker(club)
    assert offered["chips"] == sorted(offered["names"]) == ["Ada", "Ben", "Cy"]


def test_a_typo_is_left_out_but_not_someone_added_on_purpose(club):
    players.add_player(club, None, name="Newcomer")
    club.changes.update(at=F("at") - timedelta(seconds=5))
    recording.delete_play(log(club, "Newcomer", "Nwe"), None)
    recording.correct_play(log(club, "Ada", "Bne"), draft("Ada", "Ben"), None)
    recording.delete_play(log(club, "Aad", "Bbb", "Ccc", "Ddd"), None)
    assert sorted(picker(club)["names"]) == ["Ada", "Ben", "Newcomer"]


def test_tonights_players_come_first_and_keep_their_places(club):
    names = [f"Player {letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXY"]
    for one, other in pairwise(names):
        log(club, one, other)
    tonight = []
    for table in (names[20:24], names[:4], names[21:23], names[10:14], names[5:9], names[:2]):
        log(club, *reversed(table), on=club.today())
        tonight += [name for name in table if name not in tonight]
        assert picker(club)["chips"][: len(tonight)] == tonight
    assert picker(club)["chips"] == tonight
    assert sorted(picker(club)["names"]) == names


@pytest.mark.parametrize(("hour", "first"), [(0, "Yan"), (11, "Yan"), (12, "Ada")])
def test_the_night_lasts_until_the_next_noon(club, hour, first):
    day = date(2025, 3, 20)
    log(club, "Ada", "Ben", on=day - timedelta(days=7))
    log(club, "Yan", "Zoe", on=day - timedelta(days=1))
    with mock.patch("django.utils.timezone.now") as now:
        now.return_value = datetime(2025, 3, 20, hour, 30, tzinfo=UTC)
        assert picker(club)["chips"][0] == first
