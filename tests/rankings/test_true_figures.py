"""Figures and claims that are easy to get nearly right."""

from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.urls import reverse

from tests.factories import DAY, log, make_season, player
from tracker.plays.drafts import SeatDraft
from tracker.rankings.method import BASE_RATING, POINTS
from tracker.rankings.rating.verifying import first_difference
from tracker.rankings.statistics.charts import heat_board
from tracker.rankings.statistics.rates import Rate
from tracker.site.template_tags import decimal, percent, signed, trend

ROOT = "/api/v1/clubs/crag"
LATER = DAY + timedelta(7)


def guest(name, **detail):
    return SeatDraft(name, guest=True, **detail)


def night(api, query=""):
    return api.get(f"{ROOT}/nights/{LATER}/?{query}").json()


def repeat(times, club, *names, **options):
    return [log(club, *names, **options) for _ in range(times)][-1]


class TestRecords:
    """Ada wins tonight. Each test sets the stored figures that her claim must beat."""

    @pytest.fixture(autouse=True)
    def _history(self, club):
        for names in [("Ada", "Ben"), ("Ben", "Ada")] * 3:
            log(club, *names)
        log(club, guest("Vic", winner=True), "Cy")
        log(club, "Ada", "Ben", on=LATER)
        log(club, "Dev", "Eve", on=LATER, variant="jumping")
        self.seats = club.rated_seats
        self.put("Ada", LATER, rating=1700.4, win_chance=0.096)

    def put(self, name, day, rating=None, **values):
        if rating:
            values["mean"] = values["peak"] = (rating - BASE_RATING) / POINTS
        self.seats.filter(player__name=name, played_on=day).update(**values)

    def kinds(self, api, query=""):
        return {record["kind"] for record in night(api, query)["records"]}

    def test_they_stand_when_nothing_comes_near(self, api):
        self.put("Cy", DAY, rating=1699.4)
        self.put("Vic", DAY, win_chance=0.106)
        assert self.kinds(api, "variant=standard") == {"highest_rating", "biggest_upset"}

    def test_a_filter_shows_only_those_of_its_plays(self, api):
        assert self.kinds(api, "variant=jumping") == set()

    @pytest.mark.parametrize(
        ("name", "day", "rating"),
        [("Cy", DAY, 1750), ("Dev", LATER, 1750), ("Ben", DAY, 1699.6), ("Dev", LATER, 1699.6)],
        ids=["provisional", "hidden by the filter", "rounds the same", "the same, that night"],
    )
    def test_the_highest_rating_must_beat_all_that_was_shown(self, api, name, day, rating):
        self.put(name, day, rating)
        assert self.kinds(api, "variant=standard") == {"personal_best", "biggest_upset"}

    @pytest.mark.parametrize(
        ("name", "day", "chance"),
        [("Vic", DAY, 0.05), ("Dev", LATER, 0.05), ("Ben", DAY, 0.104)],
        ids=["a guest", "hidden by the filter", "rounds the same"],
    )
    def test_so_must_the_biggest_upset(self, api, name, day, chance):
        self.put(name, day, win_chance=chance)
        assert self.kinds(api, "variant=standard") == {"highest_rating"}

    def test_so_must_a_personal_best(self, api):
        self.put("Ada", DAY, rating=1699.6)
        assert self.kinds(api) == {"biggest_upset"}

    @pytest.mark.parametrize(("hidden", "stands"), [(2, True), (4, False)])
    def test_so_must_a_streak(self, api, hidden, stands):
        self.put("Ada", LATER, streak=3)
        self.put("Dev", LATER, streak=hidden)
        assert ("longest_streak" in self.kinds(api, "variant=standard")) == stands


class TestNights:
    def test_a_guest_can_win_one(self, club, api, web):
        repeat(3, club, guest("Vic", winner=True), "Ada", on=LATER)
        log(club, "Ada", guest("vic"), on=LATER)
        found = night(api)
        assert (found["winners"], [row["wins"] for row in found["guest_winners"]]) == ([], [3])
        assert "Vic (guest): 3–1" in found["text"]
        assert "<h1>Vic (guest) won the night" in web.get(f"/c/crag/nights/{LATER}/").text

    def test_two_guests_of_one_name_at_a_table_stay_two(self, club, api):
        log(club, guest("Vic", winner=True), guest("Wes"), on=LATER)
        club.players.update(name="Vic")
        assert [(row["wins"], row["plays"]) for row in night(api)["guests"]] == [(1, 1), (0, 1)]

    def test_a_filtered_one_says_so_and_its_links_keep_the_filter(self, club, api, web):
        log(club, "Ada", "Ben", on=LATER, variant="jumping")
        repeat(2, club, "Ben", "Ada", on=LATER)
        path = f"/c/crag/nights/{LATER}/?variant=jumping"
        text, page = night(api, "variant=jumping")["text"], web.get(path).text
        assert "Ada won the night, counting 1 of its 3 plays" in text
        assert text.endswith(f"\nhttp://testserver{path}")
        assert f"{text}</textarea>" in page
        assert f'href="{player(club, "Ada").get_absolute_url()}?variant=jumping"' in page
        assert f'href="{path}"' in web.get("/c/crag/?variant=jumping").text
        assert night(api, "player_count=4")["headline"] == "No plays match that day"

    def test_a_milestone_is_still_true_after_more_plays(self, club, api):
        repeat(11, club, "Ada", "Ben", on=LATER)
        assert "Ben played their 10th game." in night(api)["text"]


class TestChampions:
    def season(self, api):
        (season,) = api.get(f"{ROOT}/seasons/").json()["results"]
        return [row["name"] for row in season["champions"]], season["title_note"]

    @pytest.mark.parametrize("measure", ["wins_above_expected", "rating"])
    @pytest.mark.parametrize("wins", [0, 1])
    def test_being_the_only_one_with_enough_plays_is_not_enough(self, club, api, measure, wins):
        club.seasons_ranked_by = measure
        club.save()
        make_season(club)
        for number in range(5):
            log(club, *(["Ada", "Ben"] if number < wins else [f"Rival {number}", "Ada"]))
        champions, note = self.season(api)
        assert (champions, "even share" in note) == ([], True)

    def test_a_table_says_why_it_has_none(self, club, web):
        log(club, "Ada", "Ben")
        assert "Nobody has enough plays" in web.get(make_season(club).get_absolute_url()).text

    def test_one_who_is_not_rank_1_comes_with_the_reason(self, club, api, web):
        season = make_season(club)
        repeat(3, club, "Ada", "Ben")
        repeat(2, club, "Ben", "Ada")
        repeat(2, club, "Cy", "Dev")
        note = "Cy ranks higher, but has fewer than the 5 plays that the title needs."
        assert self.season(api) == (["Ada"], note)
        for url in ("/c/crag/seasons/", season.get_absolute_url()):
            assert note in (page := web.get(url).text)
            assert "over the whole season" not in page
        for query in ("ranked_by=wins", "player_count=2"):
            assert "over the whole season" in web.get(f"{season.get_absolute_url()}&{query}").text


@pytest.mark.parametrize("query", ["", "&variant=standard"])
def test_losers_whose_order_is_unknown_are_not_level(club, api, query):
    repeat(2, club, "Ada", "Ben", "Cy")
    log(club, Ada=3, Ben=1, Cy=1)
    pair = f"player={player(club, 'Ben').pk}&opponent={player(club, 'Cy').pk}"
    (row,) = api.get(f"{ROOT}/head-to-head/?{pair}{query}").json()["results"]
    assert (row["plays"], row["level"], row["order_unknown"]) == (3, 1, 2)


def log_lists_and_bare_zeros(club):
    repeat(2, club, Ada=[2, 3, 4], Ben=0)
    log(club, Ada=[2, 3, 4], Ben=[7])
    repeat(3, club, Ada=3, Ben=0)


def test_a_bare_count_of_0_is_not_a_list_of_columns(club, api):
    log_lists_and_bare_zeros(club)
    seven = api.get(f"{ROOT}/players/{player(club, 'Ben').pk}/stats/").json()["columns"]["7"]
    assert (seven["times"], seven["plays"]) == (1, 3)


@pytest.mark.thorough
def test_the_upgrade_mends_stored_totals(transactional_db, club):
    log_lists_and_bare_zeros(club)
    repeat(2, club, "Ada", "Ben", "Cy", guest("Vic"))
    log(club, "Cy", "Ben", "Ada")
    log(club, Ada=3, Ben=1, Cy=1)
    executor = MigrationExecutor(connection)
    executor.migrate([("rankings", "0001_initial")])
    club.standings.filter(player__name="Ben").update(listed=6)
    MigrationExecutor(connection).migrate(executor.loader.graph.leaf_nodes())
    assert first_difference(club) is None


class TestArrows:
    def moves(self, api, query=""):
        rows = api.get(f"{ROOT}/leaderboard/?{query}").json()["results"]
        return {row["name"]: row["movement"] for row in rows}

    def test_a_provisional_player_has_none(self, club, api, web):
        log(club, Ada=3, Ben=0)
        log(club, Cy=3, Dev=1)
        play = log(club, Ada=3, Ben=2, Cy=0, Dev=0, on=LATER)
        assert set(self.moves(api).values()) == {0}
        page = web.get(play.get_absolute_url(), {"saved": ""}).text
        assert ("▲" in page, "provisional" in page) == (False, True)

    def test_losing_a_fifth_play_is_no_climb(self, club, api, web):
        for name in ("Ben", "Cy", "Dev", "Eve"):
            log(club, name, "Ada")
        play = log(club, "Ben", "Ada", on=LATER)
        assert self.moves(api)["Ada"] is None
        assert "▲" not in web.get(play.get_absolute_url(), {"saved": ""}).text

    def test_a_back_dated_play_claims_none(self, club, web):
        for names in [("Ben", "Ada"), ("Ada", "Ben")] * 3:
            log(club, *names, on=LATER)
        page = web.get(log(club, Ben=5, Ada=0).get_absolute_url(), {"saved": ""})
        assert [row.movement for row in page.context["moves"]] == [0, 0]


class TestHalves:
    def test_they_go_away_from_zero(self):
        assert [decimal(2.5, 0), decimal(1.25), decimal(23 / 20)] == ["3", "1.3", "1.2"]
        assert [percent(1 / 8), percent(29 / 200), percent(1 / 16, 1)] == ["13%", "15%", "6.3%"]
        assert [signed(-0.25, 1), signed(-0.04, 1), trend(0.5, 0)] == ["−0.3", "+0.0", "up"]
        assert heat_board({7: Rate(1, 8)}, "").captions == {7: "13%"}

    def test_so_they_do_in_the_command_and_the_download(self, club, web):
        log(club, "Ada", "Ben", "Cy", "Dev")
        repeat(7, club, "Ben", "Ada")
        repeat(8, club, "Ben", "Eve")
        log(club, "Eve", "Flo")
        repeat(7, club, "Flo", "Eve")
        call_command("leaderboard", "--club", "crag", stdout=(printed := StringIO()))
        lines = {line.split()[1]: line for line in printed.getvalue().splitlines()}
        assert (" 13% " in lines["Ada"], " -0.3 " in lines["Cy"]) == (True, True)
        assert ",0.063," in web.get(reverse("leaderboard-csv", args=["crag"])).getvalue().decode()
