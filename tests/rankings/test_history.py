"""Whatever is done to a club's history, its rankings are those of a new club with its plays."""

import re
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from itertools import permutations
from unittest import mock

import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from tests.factories import DAY, admin_data, draft, log, make_club, make_season, player
from tracker.plays import players, recording
from tracker.plays.drafts import PlayDraft, SeatDraft
from tracker.plays.models import Play
from tracker.rankings.filters import LeaderboardFilter
from tracker.rankings.leaderboard import leaderboard
from tracker.rankings.rating import replay, revising
from tracker.rankings.rating.verifying import first_difference
from tracker.rankings.statistics.rated_plays import with_rated_seats


def rankings(club):
    """Everything that is derived, with names in place of ids."""
    club.refresh_from_db()
    rows = [replace(row, player=0) for row in leaderboard(LeaderboardFilter(club=club)).rows]
    seats = [
        sorted((seat.player.name, seat.win_chance, seat.rating_change) for seat in play.seats.all())
        for play in with_rated_seats(club.plays.newest_first())
    ]
    return rows, seats


def as_a_new_club(club):
    with transaction.atomic():
        fresh = make_club("fresh")
        for play in club.plays.order_by("played_on", "position").with_seats():
            stated = PlayDraft.of(play)
            seats = [replace(seat, player=None) for seat in reversed(stated.players)]
            recording.record_play(fresh, replace(stated, players=seats), None)
        found = rankings(fresh)
        transaction.set_rollback(True)
    return found


@st.composite
def drafts(draw):
    names = draw(st.permutations(["Ada", "Ben", "Cy", "Dev", "Eve", "Guest"]))
    names = names[: draw(st.integers(2, 4))]
    turns, columns = draw(st.permutations(range(1, len(names) + 1))), iter(range(2, 13))
    seats = []
    for index, name in enumerate(names):
        count = draw(st.integers(0, 2)) if index else 3
        listed = [next(columns) for _ in range(count)]
        detail = draw(st.sampled_from([{}, {"columns_claimed": count}, {"columns": listed}]))
        turn = draw(st.sampled_from([None, turns[index]]))
        seats.append(SeatDraft(name, None, name == "Guest", not index, turn_order=turn, **detail))
    return PlayDraft(seats, DAY + timedelta(draw(st.sampled_from([0, 1, 2, 90]))))


@pytest.mark.slow
def test_any_change_to_history_leaves_what_a_new_club_would_have(db, monkeypatch):
    monkeypatch.setattr(revising, "PLAYS_AT_ONCE", 2)
    monkeypatch.setattr(revising, "RIVALRIES_IN_MEMORY", 5)
    choices = st.integers(0, 50)

    class History(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.undoing = ExitStack()
            self.undoing.enter_context(transaction.atomic())
            self.club = make_club("crag")
            log(self.club, "Ada", "Ben")

        def teardown(self):
            transaction.set_rollback(True)
            self.undoing.close()

        def pick(self, number):
            plays = Play.with_deleted.filter(club=self.club).order_by("pk")
            return plays[number % len(plays)]

        def attempt(self, change, *arguments):
            with suppress(ValidationError):  # refused changes must leave things right too
                change(*arguments, None)

        @rule(stated=drafts())
        def record(self, stated):
            recording.record_play(self.club, stated, None)

        @rule(number=choices, stated=drafts())
        def correct(self, number, stated):
            self.attempt(recording.correct_play, self.pick(number), stated)

        @rule(number=choices, direction=st.sampled_from(["earlier", "later"]))
        def move(self, number, direction):
            self.attempt(recording.move_play, self.pick(number), direction)

        @rule(number=choices)
        def delete_or_restore(self, number):
            play = self.pick(number)
            self.attempt(recording.restore_play if play.is_deleted else recording.delete_play, play)

        @rule(one=choices, other=choices)
        def merge(self, one, other):
            everyone = list(self.club.players.order_by("pk"))
            pair = everyone[one % len(everyone)], everyone[other % len(everyone)]
            self.attempt(players.merge_players, *pair)

        @invariant()
        def matches_a_replay(self):
            assert first_difference(self.club) is None

        @rule()
        def matches_a_new_club(self):
            assert rankings(self.club) == as_a_new_club(self.club)

    run_state_machine_as_test(History, settings=settings(max_examples=8, stateful_step_count=20))


@pytest.mark.parametrize("face", ["api", "admin"])
def test_changing_the_first_winner_reaches_those_who_played_later(club, api, admin_client, face):
    first = log(club, "Ada", "Ben")
    log(club, "Ben", "Cy", on=DAY + timedelta(1))
    before = player(club, "Cy").standing.rating
    seats = [{"name": "Ben", "winner": True}, {"name": "Ada"}]
    if face == "api":
        api.patch(f"/api/v1/clubs/crag/plays/{first.pk}/", {"players": seats})
    else:
        data = admin_data(club, *seats, seen_version=1)
        admin_client.post(f"/admin/plays/play/{first.pk}/change/", data)
    assert player(club, "Cy").standing.rating > before
    assert rankings(club) == as_a_new_club(club)


def test_ratings_follow_the_order_played_and_a_rebuild_changes_nothing(club):
    log(club, "Ada", "Ben", on=date(2025, 3, 8))
    earlier = log(club, "Ben", "Ada", on=date(2025, 3, 1))
    assert [seat.win_chance for seat in earlier.rated_seats.all()] == [0.5, 0.5]
    before = rankings(club)
    call_command("rebuild_rankings")
    assert rankings(club) == before == as_a_new_club(club)


def test_a_merge_replays_the_ratings(club):
    log(club, "Ada", "Ben")
    log(club, "Adda", "Cy")
    players.merge_players(player(club, "Adda"), player(club, "Ada"), None)
    assert player(club, "Ada").standing.wins == 2
    assert rankings(club) == as_a_new_club(club)


@pytest.mark.either_database
def test_tied_newcomers_get_one_rating_in_every_listing_order(club):
    seats = draft("Ada", "Ben", "Cy", "Dev").players
    ratings = set()
    for order in permutations(seats):
        play = log(club, *order)
        ratings |= {seat.rating for seat in play.rated_seats.filter(winner=False)}
        recording.delete_play(play, None)
    assert len(ratings) == 1


def test_an_evening_play_belongs_to_the_clubs_own_day(club, api):
    club.timezone = "America/New_York"
    club.save()
    season = make_season(club)
    evening = datetime(2025, 4, 1, 0, 30, tzinfo=UTC)
    with mock.patch("django.utils.timezone.now", return_value=evening):
        log(club, "Ada", "Ben", on=None)
    root = "/api/v1/clubs/crag"
    (point,) = api.get(f"{root}/players/{player(club, 'Ada').pk}/ratings/").json()["results"]
    assert point["played_on"] == "2025-03-31"
    assert len(api.get(f"{root}/leaderboard/?season={season.pk}").json()["results"]) == 2


@pytest.mark.parametrize(
    ("table", "field", "named"),
    [
        ("rated_seats", "mean", "the ratings of play"),
        ("standings", "wins", "the standings"),
        ("matchups", "ahead", "head-to-head"),
        ("column_tallies", "seats", "column counts"),
        ("turn_tallies", "seats", "turn-order counts"),
    ],
)
def test_the_check_finds_damage_and_a_rebuild_mends_it(club, table, field, named):
    log(club, Ada=[6, 7, 8], Ben=[2])
    getattr(club, table).update(**{field: F(field) + 1})
    for _twice in range(2):
        with pytest.raises(CommandError, match=named):
            call_command("rebuild_rankings", "--check")
    call_command("rebuild_rankings", "--club", "crag")
    assert first_difference(club) is None


def test_a_change_rates_only_the_plays_from_there_on(club):
    plays = [log(club, "Ada", "Ben", on=DAY + timedelta(day // 2)) for day in range(10)]
    with mock.patch.object(replay, "rate_play", wraps=replay.rate_play) as rate:
        recording.correct_play(plays[7], draft("Ben", "Ada", on=plays[7].played_on), None)
    assert rate.call_count == 3


def test_logging_takes_the_same_queries_however_long_the_history(club):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            log(club, Ada=[6, 7, 8], Ben=1)
        return sum(not re.search(r"(INTO|COPY) .rankings_award", one["sql"]) for one in captured)

    counts = [queries() for _ in range(12)]
    assert len(set(counts[1:])) == 1
