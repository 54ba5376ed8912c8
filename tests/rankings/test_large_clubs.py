"""A page costs what it shows, however many players and plays the club has."""

from datetime import timedelta
from random import Random

import pytest
from django.db import connection

from tests.factories import DAY, draft, log, make_season, player, store_namesakes
from tracker.plays import player_forms
from tracker.plays.checking import check_play
from tracker.plays.roster import Roster
from tracker.plays.writing import writing
from tracker.rankings import entrants, leaderboard
from tracker.rankings.filters import LeaderboardFilter, PlayFilter
from tracker.rankings.statistics import reasons
from tracker.rankings.statistics.champions import with_its_leaders, with_leaders


@pytest.fixture
def crowd(club):
    random, roster = Random(1), Roster(club, [])
    drafts = [
        draft(*(f"P{n}" for n in random.sample(range(120), 3)), on=DAY + timedelta(number // 40))
        for number in range(200)
    ]
    with writing(club, None) as writer:
        writer.add_plays([check_play(club, one, roster=roster) for one in drafts])
    return club


def test_only_the_rows_that_are_shown_are_made(crowd, api, monkeypatch):
    made, make_row = [], leaderboard.make_row
    monkeypatch.setattr(leaderboard, "make_row", lambda *row: made.append(row) or make_row(*row))
    for query in ("", "&variant=standard", "&ranked_by=wins&sort=name"):
        assert api.get(f"/api/v1/clubs/crag/leaderboard/?page_size=5{query}").json()["next"]
    assert len(made) == 15


def test_any_part_of_a_table_is_as_in_the_whole(crowd, monkeypatch):
    monkeypatch.setattr(entrants, "MOST_NAMED", 50)
    season = make_season(crowd, starts_on=DAY, ends_on=DAY + timedelta(3))
    for asked in ({}, {"sort": "name"}, {"season": season.pk}, {"variant": "standard"}):
        selection = LeaderboardFilter(asked, club=crowd)
        whole = leaderboard.leaderboard(selection).rows
        by_rank = sorted(whole, key=lambda row: row.rank)
        for start in range(0, len(whole), 15):
            table = leaderboard.table_of(selection)
            part = table.rows[start : start + 15]
            assert part == whole[start : start + 15]
            players = {row.player for row in part}
            found = reasons._work_out(selection, table, players)
            with monkeypatch.context() as patch:
                patch.setattr(reasons, "_worth_comparing", lambda *_, rows=by_rank: rows)
                assert found == reasons._work_out(selection, table, players)


def test_a_seasons_own_table_gives_the_same_leaders(crowd):
    season = make_season(crowd, starts_on=DAY, ends_on=DAY + timedelta(3))

    def title(season):
        return [row.player for row in season.leaders], season.title_note

    expected = title(with_leaders(crowd, [season])[0])
    assert expected[0]
    for asked in ({}, {"ranked_by": "wins"}, {"variant": "jumping"}):
        table = leaderboard.table_of(LeaderboardFilter({"season": season.pk, **asked}, club=crowd))
        assert title(with_its_leaders(season, table)) == expected


def test_a_crowded_club_merges_by_name(club, web, monkeypatch):
    monkeypatch.setattr(player_forms, "LISTED_PLAYERS", 2)
    log(club, "Ada", "Ben")
    log(club, "Cy", "Ben")
    straight, curly = store_namesakes(club)
    ada, cy = (player(club, name).get_absolute_url() for name in ("Ada", "Cy"))
    page = web.get(f"{ada}edit/").text
    assert 'name="into_name"' in page
    assert "Ben" not in page
    assert "No other player has that name." in web.post(f"{ada}merge/", {"into_name": "ada"}).text
    assert web.post(f"{cy}merge/", {"into": straight.pk}).url == straight.get_absolute_url()
    assert web.post(f"{ada}merge/", {"into_name": "o’dell"}).url == curly.get_absolute_url()


def test_a_variants_plays_are_listed_by_an_index(crowd):
    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE plays_play; SET LOCAL enable_seqscan = off")
    plays = PlayFilter({"variant": "jumping"}, crowd.plays.newest_first(), club=crowd).qs
    assert "plays_by_variant" in plays[:20].explain()
