"""Whole tournaments through the API, and what an organiser may change on the way."""

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from tests.factories import api_as, player
from tests.tournaments.running import NAMES, make_tournament, play_round, points, result_for, settle
from tracker.plays import recording
from tracker.tournaments.champions import champions_of
from tracker.tournaments.progress import progress_of
from tracker.tournaments.rounds import seat_next_round

CLUB = "/api/v1/clubs/crag"


class Cup:
    def __init__(self, api, pk):
        self.api, self.address = api, f"{CLUB}/tournaments/{pk}/"

    def get(self, path=""):
        return self.api.get(self.address + path).json()

    def post(self, path, **body):
        return self.api.post(f"{self.address}{path}/", body, format="json")

    def patch(self, **body):
        return self.api.patch(self.address, body, format="json")

    def play_round(self):
        seated = self.post("rounds").json()
        for table in seated["tables"]:
            pairs = zip(table["players"], (3, 2, 1, 0), strict=False)
            seats = [{**one, "columns_claimed": count} for one, count in pairs]
            body = {"table": table["id"], "players": seats}
            assert self.api.post(f"{CLUB}/plays/", body, format="json").status_code == 201
        return [[one["name"] for one in table["players"]] for table in seated["tables"]]


def create(api, **body):
    return api.post(f"{CLUB}/tournaments/", {"name": "Cup", "rounds": 2, **body}, format="json")


def code(reply):
    return reply.json()["errors"][0]["code"]


def test_points_with_an_absentee_a_dropout_a_latecomer_and_a_final(club, api):
    cup = Cup(api, create(api, entrants=NAMES[:8], final=True).json()["id"])
    cup.post("absent", player=player(club, "Hal").pk)
    first = cup.play_round()
    assert sorted(name for table in first for name in table) == NAMES[:7]
    leaver = first[0][0]
    cup.post("withdraw", player=player(club, leaver).pk)
    cup.post("enter", name="Zed")
    cup.post("enter", player=player(club, "Hal").pk)
    second = {name for table in cup.play_round() for name in table}
    assert second == {*NAMES[:8], "Zed"} - {leaver}
    best = [row["name"] for row in cup.get("standings/")["results"] if row["name"] != leaver]
    (final,) = cup.play_round()
    assert sorted(final) == sorted(best[:4])
    rows = cup.get("standings/")["results"]
    assert [(row["rank"], row["name"]) for row in rows[:4]] == list(enumerate(final, start=1))
    assert sum(row["points"] for row in rows) == 12 + 9 + 12 + 12
    assert (cup.get()["status"], cup.get()["champions"][0]["name"]) == ("finished", final[0])
    (title,) = champions_of(club)
    assert title.play.pk == cup.get("rounds/3/")["tables"][0]["play"]
    assert (code(cup.post("rounds")), code(cup.post("enter", name="Yul"))) == (
        "finished",
        "too_late",
    )


def test_a_knockout_fills_the_place_of_a_winner_who_leaves(club, api):
    cup = Cup(api, create(api, entrants=NAMES, format="knockout").json()["id"])
    first = cup.play_round()
    assert code(cup.post("enter", name="Zed")) == "too_late"
    cup.post("withdraw", player=player(club, first[0][0]).pk)
    (final,) = cup.play_round()
    assert {first[1][0], first[2][0]} < set(final) < {name for table in first for name in table[:2]}
    assert first[0][0] not in final
    assert [one["name"] for one in cup.get()["champions"]] == [final[0]]


def test_a_bye_needs_no_result_and_goes_round(club):
    tournament = make_tournament(club, NAMES[:3], table_size=2, rounds=3)
    byes = [play_round(tournament).byes[0].name for _ in range(3)]
    assert sorted(byes) == NAMES[:3]
    assert sum(points(tournament).values()) == 36


@pytest.mark.either_database
def test_impossible_settings_are_refused_by_field_and_add_nobody(club, api):
    for body, field, words in [
        ({"rounds": 21}, "rounds", "at most 20"),
        ({"rounds": None}, "rounds", "how many"),
        ({"entrants": [f"P{n}" for n in range(513)]}, "entrants", "at most 512"),
        ({"entrants": ["Ada", "ada"]}, "entrants[1]", "listed twice"),
        ({"entrants": ["Ada", 10**30]}, "entrants[1]", "no player"),
        ({"entrants": [True]}, "entrants[0]", "a name or"),
        ({"variant": "five-columns", "table_size": 3}, "table_size", "at most 2"),
        ({"name": "\u200b"}, "name", "blank"),
    ]:
        (error,) = create(api, **{"entrants": ["Ada"], **body}).json()["errors"]
        assert (error["field"], words in error["detail"]) == (field, True)
    assert not club.players.exists()
    assert create(api, variant="five-columns").json()["table_size"] == 2


def test_the_largest_is_seated_and_read_in_as_few_queries_as_a_small_one(club, web, api):
    def queries(tournament):
        seat_next_round(tournament, None)
        with CaptureQueriesContext(connection) as made:
            assert web.get(tournament.get_absolute_url()).status_code == 200
        return len(made)

    largest = make_tournament(club, [f"P{n}" for n in range(512)])
    assert queries(largest) == queries(make_tournament(club))
    assert code(Cup(api, largest.pk).post("enter", name="One more")) == "too_many_entrants"


def test_seats_change_only_while_their_tables_have_no_result(club, api):
    cup = Cup(api, (tournament := make_tournament(club)).pk)
    four, three = seat_next_round(tournament, None).tables
    assert cup.post("rounds").json()["detail"] == "Tables 1 and 2 have no result yet."
    pair = {"player": four.players[1].pk, "other": three.players[0].pk}
    assert cup.post("swap", **pair).status_code == 200
    swapped = progress_of(tournament).tables
    assert (swapped[0].players[1], swapped[1].players[0]) == (three.players[0], four.players[1])
    play = settle(club, four)
    assert code(cup.post("swap", **pair)) == "has_results"
    assert code(api.delete(f"{cup.address}rounds/1/")) == "has_results"
    assert code(cup.patch(table_size=3)) == "already_seated"
    recording.delete_play(play, None)
    assert api.delete(f"{cup.address}rounds/1/").status_code == 204
    assert (cup.get()["status"], cup.patch(table_size=3).status_code) == ("open", 200)


def test_a_table_goes_on_without_those_who_left_and_the_tournament_can_end_early(club, api):
    cup = Cup(api, (tournament := make_tournament(club, NAMES[:3])).pk)
    (state,) = seat_next_round(tournament, None).tables
    replies = [cup.post("unseat", table=state.table.pk, player=one.pk) for one in state.players]
    assert [reply.status_code for reply in replies] == [200, 200, 400]
    assert code(cup.post("rounds")) == "too_few"
    assert cup.patch(rounds=1).json()["champions"][0]["name"] == state.players[2].name


@pytest.mark.parametrize("step", ["correct", "delete"])
def test_a_late_change_moves_the_standings_and_warns_but_reseats_nobody(
    club, api, web, member, step
):
    cup = Cup(api, (tournament := make_tournament(club)).pk)
    state = play_round(tournament).tables[0]
    seat_next_round(tournament, None)
    seated = cup.get("rounds/2/")
    assert cup.get()["warnings"] == []
    if step == "delete":
        recording.delete_play(state.play, None)
    else:
        recording.correct_play(state.play, result_for(club, state.table.pk, (0, 3, 2, 1)), None)
    assert (points(tournament)[state.players[0].name], cup.get("rounds/2/")) == (0, seated)
    (warning,) = cup.get()["warnings"]
    for page in (tournament.get_absolute_url(), f"/c/crag/plays/{state.play.pk}/"):
        assert warning["detail"] in web.get(page).text
    assert api_as(member).get(cup.address).json()["warnings"] == []
    assert cup.post("dismiss", tables=[warning["table"]]).json()["warnings"] == []


def test_the_change_feed_has_tournaments_only_for_those_who_ask(public_club, api):
    tournament = make_tournament(public_club, NAMES[:2])
    (state,) = seat_next_round(tournament, None).tables
    Cup(api, tournament.pk).post("enter", name="Ada")  # which changes nothing

    def feed(query=""):
        changes = Client().get(f"{CLUB}/changes/{query}").json()["results"]
        return [change for change in changes if change["kind"] == "tournament"]

    assert feed() == []
    created, updated = feed("?kinds=tournament")
    assert (created["action"], updated["action"]) == ("created", "updated")
    table = {"id": state.table.pk, "players": [one.pk for one in state.players]}
    assert updated["content"]["seating"] == [[table]]
