"""Trophies follow the plays, are announced, and cost a save nothing that grows with the club."""

from dataclasses import replace
from datetime import timedelta
from random import Random

import pytest
from django.contrib.staticfiles import finders
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.factories import DAY, draft, form_data, log, player, start_live
from tests.rankings.reference_clubs import RandomClub, draft_of
from tracker.plays import players, recording
from tracker.plays.checking import check_play
from tracker.plays.drafts import PlayDraft, SeatDraft
from tracker.plays.writing import writing
from tracker.rankings.rating.updating import rebuild_rankings
from tracker.rankings.rating.verifying import first_difference
from tracker.rankings.trophies import TROPHIES
from tracker.tournaments.models import Tournament
from tracker.tournaments.organising import create_tournament
from tracker.tournaments.rounds import seat_next_round
from tracker.web.outbox import account_tag

SHUT_OUT = form_data({"name": "Ada", "columns_claimed": 3}, {"name": "Ben", "columns_claimed": 0})
NEWS = "Ada earned trophies: First summit and Shut-out."


def held(club, name="Ada"):
    return dict(club.awards.filter(player__name=name).values_list("trophy", "play"))


def test_every_trophy_has_a_badge():
    assert all(finders.find(trophy.badge) for trophy in TROPHIES.values())


@pytest.mark.either_database
@pytest.mark.parametrize(
    ("result", "earned"),
    [
        ({"Ada": 3, "Ben": 1}, set()),
        ({"Ada": 3, "Ben": 0, "Cy": None}, set()),
        ({"Ada": 3, "Ben": 2}, set()),
        ({"Ada": 3, "Ben": 2, "Cy": 2}, {"photo-finish"}),
        ({"Ada": 4, "Ben": 0}, {"shut-out", "couldnt-stop"}),
        ({"Ada": 4, "Ben": 1, "variant": "four-columns"}, {"expedition"}),
        ({"Ada": [6, 7, 8], "Ben": [2, 12]}, {"middle-way", "ridge-walk"}),
        ({"Ada": [2, 4, 12], "Ben": 1}, {"both-edges", "off-piste", "even-keel"}),
        ({"Ada": [3, 7, 11], "Ben": 1}, {"all-the-odds"}),
    ],
)
def test_what_one_win_earns(club, result, earned):
    log(club, **result)
    assert (held(club).keys(), held(club, "Ben")) == ({"first-summit", *earned}, {})


def test_guests_and_friendlies_earn_nothing(club):
    log(club, Ada=3, Ben=0, rated=False)
    log(club, SeatDraft("Vic", guest=True, winner=True), "Ben")
    assert not club.awards.exists()


def test_streaks_follow_reordering_and_deleting(club):
    first, second, _loss, third = (
        log(club, *table) for table in [("Ada", "Ben")] * 2 + [("Ben", "Ada"), ("Ada", "Ben")]
    )
    assert held(club) == {"first-summit": first.pk}
    recording.move_play(third, "earlier", None)
    assert (held(club)["hat-trick"], "avalanche" in held(club, "Ben")) == (third.pk, True)
    recording.delete_play(first, None)
    assert (held(club), "avalanche" in held(club, "Ben")) == ({"first-summit": second.pk}, False)


def test_the_whole_board_is_collected_over_plays_and_merges(club):
    def claim(day, name, columns):
        return log(club, **{name: columns, "Ben": 1}, on=DAY + timedelta(day))

    claim(0, "Ada", [2, 3, 4, 5, 6])
    claim(1, "Adda", [7, 8, 9, 10])
    last = log(club, Ben=3, Ada=[11, 12], on=DAY + timedelta(5))
    assert "full-traverse" not in held(club)
    players.merge_players(player(club, "Adda"), player(club, "Ada"), None)
    assert (held(club)["full-traverse"], held(club, "Adda")) == (last.pk, {})
    earlier = claim(3, "Ada", [7, 11, 12])
    assert held(club)["full-traverse"] == earlier.pk
    recording.correct_play(earlier, replace(PlayDraft.of(earlier), rated=False), None)
    assert held(club)["full-traverse"] == last.pk


def test_random_changes_leave_what_a_rebuild_gives(club):
    made, random = RandomClub(club, 4), Random(4)
    made.details = ["lists", "mixed"]
    for _ in range(25):
        play, other = random.choice(club.plays.all()), draft_of(made.play(random.choice(made.days)))
        match random.randrange(5):
            case 0:
                recording.correct_play(play, other, None)
            case 1:
                recording.move_play(play, random.choice(["earlier", "later"]), None)
            case 2:
                recording.delete_play(play, None)
            case _:
                recording.record_play(club, other, None)
        assert first_difference(club) is None
    before = set(club.awards.values_list("player", "trophy", "play"))
    club.awards.filter(trophy="first-summit").delete()
    assert first_difference(club) == "the trophies"
    rebuild_rankings(club)
    assert set(club.awards.values_list("player", "trophy", "play")) == before


def test_the_form_announces_on_the_next_page(club, web):
    assert "Ada: Shut-out" in web.post("/c/crag/plays/new/", SHUT_OUT, follow=True).text
    assert "earned" not in web.post("/c/crag/plays/new/", SHUT_OUT, follow=True).text
    page = web.post("/c/crag/plays/new/", SHUT_OUT | {"another": ""}, follow=True).text
    assert "Ada earned a trophy: Hat-trick." in page


def test_the_outbox_and_the_recap_are_told(club, web, owner, api):
    headers = {"Topout-Account": account_tag(owner), "Idempotency-Key": "k" * 20}
    assert web.post("/c/crag/plays/new/", SHUT_OUT, headers=headers).json()["news"] == [NEWS]
    assert f"🏅 {NEWS}" in api.get(f"/api/v1/clubs/crag/nights/{DAY}/").json()["text"]


def test_a_live_win_is_announced_at_the_table_until_it_is_undone(club, web, api):
    game = start_live(club, "claims")
    events = f"/api/v1/clubs/crag/live/{game.pk}/events/"
    api.post(events, {"version": 1, "type": "claim", "seat": 0, "columns": [2, 7, 12]})
    assert "Ada: Both edges" in web.get(game.get_absolute_url()).text
    api.post(events, {"version": 2, "type": "undo"})
    assert not club.awards.exists()


@pytest.mark.either_database
def test_an_empty_club_is_told_how_to_set_each_record(web):
    page = web.get("/c/crag/records/").text
    assert (page.count("to set it."), page.count("Nobody has it yet.")) == (3, len(TROPHIES))


def test_a_tournaments_champion_is_among_the_records(club, web, api):
    cup = Tournament(club=club, name="Hut Cup", format="knockout")
    cup = create_tournament(cup, [SeatDraft("Ada"), SeatDraft("Ben")], None)
    (table,) = seat_next_round(cup, None).tables
    assert "Hut Cup" not in web.get("/c/crag/records/").text
    final = recording.record_play(club, replace(draft("Ben", "Ada"), table=table.table.pk), None)
    (title,) = api.get("/api/v1/clubs/crag/records/").json()["tournament_champions"]
    assert (title["play"], title["champions"][0]["name"]) == (final.pk, "Ben")
    assert "<b>Ben</b><small>Hut Cup" in web.get("/c/crag/records/").text


def test_saving_and_announcing_only_seek(club, web):
    def save():
        with CaptureQueriesContext(connection) as queries:
            reply = web.post("/c/crag/plays/new/", SHUT_OUT | {"another": "", "rematch": ""})
        assert reply.status_code == 302
        return [query["sql"] for query in queries]

    def grow(count):
        tables = (draft(f"P{n}", f"Q{n}", on=DAY - timedelta(1)) for n in count)
        with writing(club, None) as writer:
            writer.add_plays([check_play(club, one) for one in tables])

    for _ in range(3):
        log(club, Ada=3, Ben=0)
    save()
    small = save()
    grow(range(60))
    large = save()
    about_trophies = [sql for sql in large if "rankings_award" in sql]
    assert (len(large), len(about_trophies)) == (len(small), 2)
    if connection.vendor == "sqlite":
        for sql in about_trophies:
            plan = str(connection.cursor().execute(f"EXPLAIN QUERY PLAN {sql}").fetchall())
            assert "SCAN" not in plan
            assert "(player_id=?)" in plan or "(play_id=?)" in plan
