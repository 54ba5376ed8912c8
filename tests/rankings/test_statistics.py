from datetime import date, timedelta
from html import unescape

import pytest
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.factories import DAY, log, make_season, player
from tracker.plays import players
from tracker.plays.drafts import SeatDraft
from tracker.rankings.statistics.profiles import CURVE_POINTS

ROOT = "/api/v1/clubs/crag"
NEXT_WEEK = DAY + timedelta(7)


@pytest.fixture
def history(club):
    log(
        club,
        SeatDraft("Ada", columns=[6, 7, 8], turn_order=1),
        SeatDraft("Ben", columns=[2, 5], turn_order=2),
        SeatDraft("Cy", columns_claimed=0),
    )
    log(club, "Ada", "Ben", "Cy", SeatDraft("Visitor", guest=True))
    log(club, Ben=[2, 6, 7], Ada=1, on=NEXT_WEEK, variant="jumping")
    log(club, Ben=[6, 7, 8], Cy=[9], on=NEXT_WEEK)


def table(api, query=""):
    return {row["name"]: row for row in api.get(f"{ROOT}/leaderboard/?{query}").json()["results"]}


def ranks(api, query=""):
    return [(row["rank"], name) for name, row in table(api, query).items()]


def test_a_row_leaves_the_unknown_out_of_its_averages(history, api):
    ada = table(api)["Ada"]
    assert (ada["plays"], ada["wins"], ada["losses"], ada["win_rate"]) == (3, 2, 1, 2 / 3)
    assert ada["expected_wins"] == pytest.approx(1 / 3 + 1 / 4 + 1 / 2)
    assert (ada["average_place"], ada["average_columns"]) == (1.5, 2)
    assert ada["form"] == ["win", "win", "loss"]
    assert "Visitor" not in table(api)


def test_a_rating_is_the_sum_of_its_changes_and_chances_sum_to_one(history, api):
    plays = api.get(f"{ROOT}/plays/").json()["results"]
    assert [sum(s["win_chance"] for s in play["players"]) for play in plays] == pytest.approx(
        [1] * 4
    )
    changes = [s["rating_change"] for play in plays for s in play["players"] if s["name"] == "Ben"]
    assert table(api)["Ben"]["rating"] == pytest.approx(1500 + sum(changes))


@pytest.mark.parametrize(
    "path", ["leaderboard/?", "columns/?", "head-to-head/?", "players/{ada}/stats/?"]
)
def test_counting_every_play_afresh_gives_the_stored_answer(history, club, api, path):
    url = f"{ROOT}/{path.format(ada=player(club, 'Ada').pk)}"
    counted = api.get(f"{url}played_from=2000-01-01&played_to=2100-01-01")
    assert counted.status_code == 200
    assert counted.json() == api.get(url).json()


def test_a_filter_counts_its_plays_and_shows_the_rating_at_its_end(club, api):
    log(club, "Ada", "Ben")
    then = table(api)
    log(club, "Ben", "Ada", on=NEXT_WEEK, variant="jumping")
    assert table(api, f"played_to={DAY}") == then
    jumping = table(api, "variant=jumping")["Ben"]
    assert (jumping["plays"], jumping["form"]) == (1, ["win"])
    assert jumping["rating"] == table(api)["Ben"]["rating"]
    assert table(api, "player_count=3") == {}


def test_provisional_players_come_last_and_equal_values_share_a_rank(club, api):
    for _ in range(5):
        log(club, "Ada", "Ben")
    log(club, "Cy", "Dev", "Eve")
    assert ranks(api) == [(1, "Ada"), (2, "Ben"), (3, "Cy"), (4, "Dev"), (4, "Eve")]
    assert ranks(api, "ranked_by=win_rate")[:3] == [(1, "Ada"), (1, "Cy"), (3, "Ben")]
    assert ranks(api, "min_plays=2") == [(1, "Ada"), (2, "Ben")]
    assert ranks(api, "sort=wins")[:2] == [(1, "Ada"), (3, "Cy")]


def test_retired_players_are_listed_only_when_asked_for(history, club, api):
    players.update_player(player(club, "Cy"), None, is_retired=True)
    assert "Cy" not in table(api)
    assert table(api, "retired=true")["Cy"]["retired"]
    assert "Cy" in table(api, f"season={make_season(club).pk}")


def test_a_merged_players_page_leads_to_the_other(club, web):
    old, new = (players.add_player(club, None, name=name) for name in ("Adda", "Ada"))
    players.merge_players(old, new, None)
    assert web.get(old.get_absolute_url()).url == new.get_absolute_url()


def test_movement_is_over_the_latest_night(club, api):
    log(club, "Ada", "Ben")
    for names in [("Ben", "Ada"), ("Ben", "Ada"), ("Ben", "Cy")]:
        log(club, *names, on=NEXT_WEEK)
    moves = {name: row["movement"] for name, row in table(api, "ranked_by=wins").items()}
    assert moves == {"Ben": 1, "Ada": -1, "Cy": None}


def test_a_lead_is_too_close_to_call_until_it_is_clear(club, web):
    log(club, Ada=3, Ben=2)
    assert "between Ada and Ben" in web.get("/c/crag/").text
    for _ in range(15):
        log(club, Ada=3, Ben=0)
    assert "Too close" not in web.get("/c/crag/").text


def test_the_leaderboard_pages_and_refuses_bad_parameters(history, api):
    first = api.get(f"{ROOT}/leaderboard/?page_size=2").json()
    second = api.get(first["next"]).json()
    assert [row["name"] for row in first["results"] + second["results"]] == list(table(api))
    assert second["next"] is None
    for name in ("min_plays", "ranked_by", "season", "cursor", "played_to", "retired"):
        reply = api.get(f"{ROOT}/leaderboard/?{name}=-1")
        assert (reply.status_code, reply.json()["errors"][0]["field"]) == (400, name)


def test_saving_a_play_shows_what_it_changed(club, web):
    for winner, loser in [("Ben", "Ada"), ("Ada", "Ben")] * 3:
        log(club, winner, loser)
    play = log(club, Ben=5, Ada=0)
    moves = web.get(f"/c/crag/plays/{play.pk}/?saved").context["moves"]
    assert [(row.name, row.rank, row.movement) for row in moves] == [("Ben", 1, 1), ("Ada", 2, -1)]


def test_a_players_statistics(history, club, api):
    ben = api.get(f"{ROOT}/players/{player(club, 'Ben').pk}/stats/").json()
    assert (ben["streak"], ben["best_streak"]) == (2, 2)
    assert [ben["places"][place]["times"] for place in "1234"] == [2, 1, 0, 0]
    assert ben["columns"]["2"] == {"times": 2, "plays": 3, "rate": 2 / 3, "small_sample": True}
    assert [one["opponent_name"] for one in ben["best_matchups"]] == ["Cy"]
    assert [one["opponent_name"] for one in ben["worst_matchups"]] == ["Ada"]


def test_the_chart_draws_a_bounded_number_of_points(club, web):
    for _ in range(CURVE_POINTS + 9):
        log(club, "Ada", "Ben")
    points = web.get(player(club, "Ada").get_absolute_url()).context["chart"].points
    assert (len(points), points[0].number, points[-1].number) == (61, 0, 69)


def test_head_to_head(history, club, api):
    query = f"player={player(club, 'Ben').pk}&opponent={player(club, 'Cy').pk}"
    (row,) = api.get(f"{ROOT}/head-to-head/?{query}").json()["results"]
    keys = ("plays", "wins", "losses", "ahead", "behind", "level", "order_unknown")
    assert [row[key] for key in keys] == [3, 1, 0, 2, 0, 0, 1]
    (row,) = api.get(f"{ROOT}/head-to-head/?{query}&player_count=2").json()["results"]
    assert [row[key] for key in keys] == [1, 1, 0, 1, 0, 0, 0]
    assert len(api.get(f"{ROOT}/head-to-head/").json()["results"]) == 6


def test_column_statistics_leave_out_and_count_plays_without_the_detail(history, club, api):
    found = api.get(f"{ROOT}/columns/?player={player(club, 'Ben').pk}").json()
    assert (found["plays_with_columns"], found["plays_without_columns"]) == (2, 2)
    rates = {
        row["column"]: [row[key]["rate"] for key in ("claimed", "claimer_won", "by_player")]
        for row in found["columns"]
    }
    assert (rates[7], rates[2], rates[12]) == ([1, 1, 0.5], [0.5, 0, 0.5], [0, None, 0])
    sets = [(one["columns"], one["share"]["rate"]) for one in found["winning_sets"]]
    assert sets == [([6, 7, 8], 2 / 3), ([2, 6, 7], 1 / 3)]
    turns = [(row["turn_order"], row["won"]["rate"]) for row in found["turn_order"]]
    assert (turns, found["plays_without_turn_order"]) == ([(1, 1), (2, 0), (3, 0)], 3)


def test_tied_champions_share_the_title_among_those_with_enough_plays(club, api):
    club.champion_min_plays = 2
    club.save()
    season = make_season(club)
    make_season(club, "Ever", date(2025, 1, 1), date(2999, 1, 1))
    log(club, "Ada", "Ben")
    log(club, "Ben", "Ada")
    log(club, "Cy", "Dev", "Eve")
    log(club, "Ada", "Ben", on=date(2025, 4, 1))
    spring, ever = api.get(f"{ROOT}/seasons/").json()["results"]
    assert [row["name"] for row in spring["champions"]] == ["Ada", "Ben"]
    assert (ever["champions"], [row["name"] for row in ever["leaders"]]) == ([], ["Ada"])
    board = api.get(f"{ROOT}/leaderboard/?season={season.pk}").json()
    assert (board["ranked_by"], board["results"][0]["name"]) == ("wins_above_expected", "Cy")


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"name": "SPRING"}, "already a season"), ({"ends_on": "2025-01-01"}, "cannot end before")],
)
def test_a_bad_season_is_refused_alike_everywhere(club, api, web, admin_client, changes, message):
    make_season(club)
    data = {"name": "Summer", "starts_on": "2025-06-01", "ends_on": "2025-08-31"} | changes
    assert message in api.post(f"{ROOT}/seasons/", data).text
    assert message in web.post("/c/crag/seasons/", data).text
    assert (
        message in admin_client.post("/admin/rankings/season/add/", data | {"club": club.pk}).text
    )
    assert club.seasons.count() == 1


def test_a_season_is_added_changed_and_deleted_in_the_log(club, api, web):
    data = {"name": "Summer", "starts_on": "2025-06-01", "ends_on": "2025-08-31"}
    number = api.post(f"{ROOT}/seasons/", data).json()["id"]
    web.post(f"/c/crag/seasons/{number}/edit/", data | {"name": "Heat"})
    assert (
        api.patch(f"{ROOT}/seasons/{number}/", {"ends_on": "2025-09-01"}).json()["name"] == "Heat"
    )
    api.delete(f"{ROOT}/seasons/{number}/")
    actions = club.changes.order_by("number").values_list("action", flat=True)
    assert list(actions) == ["created", "updated", "updated", "deleted"]


def test_a_nights_recap(club, api):
    for winner, loser in [("Ada", "Ben"), ("Ben", "Ada")] * 3:
        log(club, winner, loser)
    for _ in range(4):
        log(club, Ada=3, Ben=0, on=NEXT_WEEK)
    night = api.get(f"{ROOT}/nights/{NEXT_WEEK}/").json()
    assert (night["plays"], [row["name"] for row in night["winners"]]) == (4, ["Ada"])
    kinds = {record["kind"] for record in night["records"]}
    assert {"longest_streak", "highest_rating", "milestone"} <= kinds
    assert "Ada won the night" in night["text"]
    assert "Ada: 4–0" in night["text"]
    assert "No plays" in api.get(f"{ROOT}/nights/2020-01-01/").json()["text"]
    assert "shared the night" in api.get(f"{ROOT}/nights/{DAY}/").json()["text"]


def addresses(club):
    ada, ben = player(club, "Ada").pk, player(club, "Ben").pk
    shared = ["columns/?", "seasons/?", "plays/?", f"nights/{DAY}/?", "head-to-head/?"]
    shared += [f"head-to-head/?player={ada}&", f"head-to-head/?player={ada}&opponent={ben}&"]
    pages = [f"/c/crag/{path}" for path in ["?", f"players/{ada}/?", *shared]]
    own = ["leaderboard/?", f"players/{ada}/stats/?", f"players/{ada}/ratings/?"]
    return pages + [f"{ROOT}/{path}" for path in own + shared]


@pytest.mark.parametrize("query", ["", "variant=standard&played_to=2030-01-01"])
@pytest.mark.slow
def test_queries_do_not_grow_with_rows(club, web, query):
    def counts():
        found = {}
        for url in addresses(club):
            cache.clear()
            with CaptureQueriesContext(connection) as captured:
                assert web.get(url + query).status_code == 200, url
            found[url] = len(captured)
        return found

    log(club, Ada=[6, 7, 8], Ben=[2])
    make_season(club)
    few = counts()
    for number in range(8):
        log(club, Ada=[6, 7, 8], Ben=[], **{f"P{number}": [number % 2 + 2]})
        make_season(club, f"S{number}")
    assert counts() == few


def test_a_repeat_reads_only_the_club(history, public_club, client, django_assert_num_queries):
    client.get(f"{ROOT}/leaderboard/?variant=standard")
    with django_assert_num_queries(1):
        client.get(f"{ROOT}/leaderboard/?variant=standard")


def test_every_page_copes_with_no_plays_and_names_stay_text(club, web):
    for name in ("Ada", "Ben"):
        players.add_player(club, None, name=name)
    assert {web.get(url).status_code for url in addresses(club)} == {200}
    trap = "<b>%(x)s</b>"
    log(club, trap, "Ada", "Ben")
    make_season(club, trap)
    for url in addresses(club)[:8]:
        assert trap not in web.get(url).text
    assert trap in unescape(web.get(f"/c/crag/nights/{DAY}/").text)
