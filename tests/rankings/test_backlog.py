"""Changes that are too long to rate in their own transaction."""

from dataclasses import replace
from datetime import timedelta
from random import Random
from unittest import mock

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError

from tests.exchange.test_importing_again import bring
from tests.factories import DAY, draft, form_data, log, make_club, make_season, player, start_live
from tests.plays.traces import replies
from tracker.clubs import deleting
from tracker.clubs.membership import ClubGone
from tracker.clubs.models import Club
from tracker.plays import players, recording
from tracker.plays.drafts import PlayDraft
from tracker.rankings.rating import replay, revising, updating
from tracker.rankings.rating.verifying import first_difference
from tracker.storage import updates
from tracker.web.patience import patience

NAMES = ["Ada", "Ben", "Cy", "Dev", "Eve", "Flo"]
BOARD = "/api/v1/clubs/crag/leaderboard/"


@pytest.fixture
def plays(club, monkeypatch):
    """A short history, in which any change counts as a long one."""
    random = Random(1)
    logged = [log(club, *random.sample(NAMES, 2), on=DAY + timedelta(n // 2)) for n in range(12)]
    monkeypatch.setattr(updating, "SEATS_RATED_AT_ONCE", 8)
    monkeypatch.setattr(updates, "_FEW", 2)
    return logged


def turn_round(play):
    first, second = (seat.player.name for seat in play.seats.all())
    return recording.correct_play(play, draft(second, first, on=play.played_on), None)


def test_a_change_that_alters_no_result_rates_nothing(club, plays):
    with mock.patch.object(replay, "rate_play") as rate:
        noted = recording.correct_play(plays[0], replace(PlayDraft.of(plays[0]), notes="Hm"), None)
    assert (rate.call_count, noted.version, noted.notes) == (0, 2, "Hm")
    assert not club.backlog.exists()


def test_functions_and_the_api_return_final_figures(club, plays, api):
    turn_round(plays[0])
    assert not club.backlog.exists()
    body = {"players": [{"name": "Gil", "winner": True}, {"name": "Ada"}]}
    reply = api.patch(f"/api/v1/clubs/crag/plays/{plays[1].pk}/", body, format="json").json()
    assert (reply["players"][0]["rating_change"] > 0, club.backlog.exists()) == (True, False)
    assert first_difference(club) is None


def test_a_page_leaves_the_earlier_standings_marked_and_takes_plays(club, plays, web, api):
    before = list(club.standings.values())
    web.post(f"/c/crag/plays/{plays[0].pk}/delete/", {"version": 1})
    seats = form_data({"name": "Ben", "winner": "on"}, {"name": "Ada"})
    page = web.post("/c/crag/plays/new/", seats, follow=True)
    assert ("Rating to follow" in page.text, "being updated" in page.text) == (True, True)
    assert list(club.standings.values()) == before
    updating.rate_backlogs()
    assert list(club.standings.values()) != before
    assert "being updated" not in web.get("/c/crag/").text


def test_a_corrected_play_never_shows_the_ratings_of_its_old_result(club, plays, web, api):
    with mock.patch.object(updating, "catch_up"):
        turn_round(plays[0])
    assert "Rating to follow" in web.get(plays[0].get_absolute_url()).text
    assert "Rating to follow" not in web.get(plays[1].get_absolute_url()).text
    winner = api.get(f"/api/v1/clubs/crag/plays/{plays[0].pk}/").json()["players"][0]
    assert winner["rating_change"] > 0


def test_the_api_waits_for_a_pages_change_but_not_for_another_programs(club, plays, api):
    before = api.get(BOARD).json()
    with mock.patch.object(updating, "catch_up"):  # still at work on it
        turn_round(plays[0])
        log(club, "Gil", "Ada")
    assert api.get(BOARD).json() == before | {"updating": True}
    listed = api.get("/api/v1/clubs/crag/plays/").json()["results"]
    assert None not in [seat["win_chance"] for play in listed for seat in play["players"]]
    with patience(False):
        log(club, "Hal", "Ada")
    after = api.get(BOARD).json()
    assert (after["updating"], len(after["results"])) == (False, len(before["results"]) + 2)


@pytest.mark.slow
def test_every_page_opens_while_the_standings_are_behind(club, owner, plays, monkeypatch):
    monkeypatch.setattr("tracker.api.club_view.catch_up_with_pages", id)
    monkeypatch.setattr("tracker.api.play_serializers.catch_up", id)
    make_season(club)
    log(club, "Gil", "Hal", on=DAY - timedelta(9))
    with patience(False):
        recording.delete_play(club.plays.get(played_on=DAY - timedelta(9)), None)
        players.delete_player(player(club, "Hal"), None)
        log(club, "Ida", "Ada", on=DAY)
        players.merge_players(player(club, "Ida"), player(club, "Gil"), None)
        turn_round(plays[1])
    assert "being updated" in replies(club, owner)["/c/crag/"]
    assert first_difference(club) is None


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.slow
def test_any_run_of_changes_ends_as_a_rebuild_would(club, plays, seed, monkeypatch):
    random = Random(seed)
    monkeypatch.setattr(revising, "_SORTED_IN_MEMORY", seed % 2 * 100)

    def any_draft():
        table = random.sample([*NAMES, "Gil", "Hal"], random.randint(2, 4))
        return draft(*table, on=DAY + timedelta(random.randrange(7)))

    changes = [
        lambda play: recording.correct_play(play, any_draft(), None),
        lambda play: recording.record_play(club, any_draft(), None),
        lambda play: recording.move_play(play, "later", None),
        lambda play: recording.delete_play(play, None),
        lambda play: recording.restore_play(play, None),
        lambda play: players.merge_players(
            *random.sample(list(club.players.order_by("pk")), 2), None
        ),
    ]
    for _round in range(5):
        with patience(False):
            for _change in range(3):
                try:
                    random.choice(changes)(random.choice(plays))
                except ValidationError:
                    continue
        assert first_difference(club) is None


@pytest.mark.parametrize("meanwhile", ["a change", "another worker", "a kill"])
def test_what_happens_between_reading_and_writing_is_not_lost(club, plays, meanwhile):
    with patience(False):
        turn_round(plays[0])

    def interrupt(revision):
        stage.side_effect = None
        if meanwhile == "a kill":
            raise KeyboardInterrupt
        with patience(meanwhile == "another worker"):
            turn_round(plays[3])

    with mock.patch.object(
        revising.Revision, "stage", autospec=True, side_effect=interrupt
    ) as stage:
        try:
            updating.catch_up(club)
        except KeyboardInterrupt:
            assert meanwhile == "a kill"
    assert club.backlog.exists() == (meanwhile != "another worker")
    assert first_difference(club) is None


def test_a_deleted_club_is_gone_at_once_and_its_rows_follow(club, plays, web, monkeypatch):
    monkeypatch.setattr(deleting, "ROWS_AT_ONCE", 5)
    monkeypatch.setattr(deleting, "ROWS_IN_A_TRANSACTION", 9)
    start_live(club)
    bring(club, "Date,Winner,Loser|2025-01-13,Ada,Guest")
    players.merge_players(players.add_player(club, None, name="Al"), player(club, "Ada"), None)
    kept = log(make_club("other"), "Ada", "Ben")
    with patience(False):
        club.delete()
    assert (web.get("/c/crag/").status_code, bool(deleting.waiting_since())) == (404, True)
    with pytest.raises(ClubGone):
        log(club, "Ada", "Ben")
    make_club("crag")
    deleting.sweep_all()
    owned = [one for one in apps.get_models() if any(f.name == "club" for f in one._meta.fields)]
    assert [one for one in owned if one._base_manager.filter(club=club.pk).exists()] == []
    assert (Club.with_deleted.count(), kept.seats.count()) == (2, 2)
