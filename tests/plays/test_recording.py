from datetime import UTC, date, datetime, timedelta
from unittest.mock import patch

import pytest
from django.core.exceptions import ValidationError
from django.db import IntegrityError

from games.variants import VARIANTS
from tests.factories import DAY, at_once, draft, log, make_club, places, player
from tracker.plays import players, recording
from tracker.plays.drafts import PlayDraft, SeatDraft
from tracker.plays.history import steps_of
from tracker.plays.models import Seat, Variant
from tracker.plays.writing import StaleVersion


def order(club):
    return list(club.plays.order_by("played_on", "position"))


def test_every_variant_has_a_row(db):
    assert [variant.slug for variant in Variant.objects.all()] == list(VARIANTS)


def test_unknown_is_null_and_a_list_gives_the_count(club):
    play = log(club, Ada=[8, 6, 7], Ben=0, Cy=None)
    stored = [(seat.columns_claimed, seat.columns) for seat in play.seats.all()]
    assert stored == [(3, (6, 7, 8)), (0, None), (None, None)]


def test_names_match_whatever_their_case_spacing_or_form_but_accents_count(club):
    log(club, "Zoë Marrow", "Straße")
    log(club, "  ZOE\u0308   marrow", "STRASSE", "Zoe Marrow")
    assert sorted(p.name for p in club.players.all()) == ["Straße", "Zoe Marrow", "Zoë Marrow"]


@pytest.mark.parametrize(
    ("bad", "field"),
    [
        (draft("Ada", "ADA"), "players[1].name"),
        (draft("Ada", " "), "players[1].name"),
        (draft("Ada", "B" * 61), "players[1].name"),
        (draft("Ada", "B\x00n"), "players[1].name"),
        (draft("Ada", "B\ud800"), "players[1].name"),
        (draft("Ada", SeatDraft(player=2**70)), "players[1].player"),
        (draft("Ada", "Ben", on=date(1979, 12, 31)), "played_on"),
        (draft("Ada", "Ben", on=date(2999, 1, 1)), "played_on"),
        (draft("Ada", "Ben", variant="speed"), "variant"),
        (draft("Ada", "Ben", location="x" * 121), "location"),
        (draft("Ada", "Ben", notes="x" * 2001), "notes"),
    ],
)
def test_a_refused_play_stores_nothing(club, bad, field):
    with pytest.raises(ValidationError) as refusal:
        recording.record_play(club, bad, None)
    assert list(refusal.value.error_dict) == [field]
    assert (club.plays.count(), club.players.count(), club.changes.count()) == (0, 0, 0)


def test_a_player_of_another_club_cannot_be_seated(club):
    other = make_club("other")
    log(other, "Ada", "Ben")
    with pytest.raises(ValidationError, match="This club has no player"):
        log(club, "Cy", SeatDraft(player=player(other, "Ada").pk))


def test_the_default_date_is_the_clubs_own_day(db):
    club = make_club("new-york", timezone="America/New_York")
    with patch("django.utils.timezone.now", return_value=datetime(2025, 4, 1, 0, 30, tzinfo=UTC)):
        assert log(club, "Ada", "Ben", on=None).played_on == date(2025, 3, 31)
        assert log(club, "Ada", "Ben", on=date(2025, 4, 1))
        with pytest.raises(ValidationError, match="to tomorrow"):
            log(club, "Ada", "Ben", on=date(2025, 4, 2))


def test_a_correction_is_kept_in_history_with_its_author(club, member):
    play = recording.correct_play(log(club, Ada=3, Ben=1), draft(Ada=2, Ben=3), member, 1)
    latest, first = steps_of(play)
    assert (places(play), play.version) == ({"Ben": 1, "Ada": 2}, 2)
    assert (latest.change.user, first.change.action) == (member, "created")
    assert "Ben, count: 1 → 3" in latest.differences


def test_restating_a_play_changes_nothing(club):
    play = log(club, SeatDraft("Vi", guest=True), Ada=[6, 7, 8], Ben=0)
    changes = club.changes.count()
    assert recording.correct_play(play, PlayDraft.of(play), None).version == 1
    assert club.changes.count() == changes


def test_back_dating_and_reordering(club):
    first, second, third = (log(club, "Ada", "Ben") for _ in range(3))
    recording.move_play(third, "earlier", None)
    assert order(club) == [first, third, second]
    recording.move_play(first, "earlier", None)
    recording.correct_play(second, draft("Ada", "Ben", on=DAY - timedelta(1)), None)
    assert order(club) == [second, first, third]


def test_a_restored_play_returns_to_its_place_with_its_guest(club):
    first = log(club, "Ada", SeatDraft("Vi", guest=True, place=3), SeatDraft("Ben", place=2))
    recording.delete_play(first, None)
    assert (order(club), club.players.filter(is_guest=True).count()) == ([], 0)
    second = log(club, "Ada", "Ben")
    restored = recording.restore_play(first, None)
    assert order(club) == [first, second]
    assert (places(restored), restored.version) == ({"Ada": 1, "Ben": 2, "Vi": 3}, 3)


def test_restoring_follows_players_who_were_merged_or_deleted_meanwhile(club):
    play = log(club, "Ada", "Ben")
    recording.delete_play(play, None)
    players.merge_players(player(club, "Ada"), players.add_player(club, None, name="Adah"), None)
    players.delete_player(player(club, "Ben"), None)
    assert places(recording.restore_play(play, None)) == {"Adah": 1, "Ben": 2}


def test_a_guest_fills_one_seat(club):
    play = log(club, "Ada", SeatDraft(guest=True), SeatDraft(guest=True))
    guest = play.seats.last().player
    assert club.players.filter(is_guest=True).count() == 2
    with pytest.raises(ValidationError, match="guest in another play"):
        log(club, "Ada", SeatDraft(player=guest.pk))


@pytest.mark.parametrize(
    "values",
    [{"winner": True, "place": 1}, {"place": 1}, {"columns_claimed": 5}, {"turn_order": 5}],
)
def test_the_database_repeats_the_rules(club, values):
    log(club, "Ada", "Ben")
    with pytest.raises(IntegrityError):
        Seat.objects.filter(winner=False).update(**values)


@pytest.mark.django_db(transaction=True)
def test_the_same_request_at_the_same_moment_stores_one_play(club, owner):
    plays = at_once(*[lambda: recording.record_play(club, draft("Ada", "Ben"), owner, "k")] * 4)
    assert set(plays) == set(club.plays.all())
    assert club.plays.count() == 1


@pytest.mark.django_db(transaction=True)
def test_of_two_simultaneous_corrections_one_is_told(club):
    play = log(club, "Ada", "Ben")

    def correct(notes):
        try:
            return recording.correct_play(play, draft("Ada", "Ben", notes=notes), None, 1).notes
        except StaleVersion:
            return None

    outcomes = at_once(lambda: correct("one"), lambda: correct("two"))
    assert set(outcomes) == {None, club.plays.get().notes}
