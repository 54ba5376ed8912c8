"""What the pages of statistics say around their figures."""

import re
from datetime import timedelta

import pytest
from django.utils.html import strip_tags

from tests.factories import DAY, log, make_season, player
from tracker.plays import players
from tracker.plays.drafts import SeatDraft
from tracker.rankings.views import statistics

LATER = DAY + timedelta(7)


def words(html):
    return " ".join(strip_tags(html).split())


def said(client, path=""):
    return words(client.get(f"/c/crag/{path}").text)


def reasons(client, query=""):
    lines = client.get(f"/c/crag/?{query}").context["lines"]
    return {line["row"].name: line["reason"] for line in lines}


def record(club, name, wins, losses, *, table=2, columns=None, against=None, **options):
    """Wins and then losses, against guests unless an opponent is named."""
    for won in [True] * wins + [False] * losses:
        others = [SeatDraft(f"Guest {seat}", guest=True) for seat in range(table - 2)]
        counts = (None, None) if columns is None else (3, 2) if won else (columns, 3)
        own = SeatDraft(name, winner=won, columns_claimed=counts[0])
        rival = SeatDraft(
            against or "Guest", guest=not against, winner=not won, columns_claimed=counts[1]
        )
        log(club, own, rival, *others, **options)


def link(club, name, user):
    players.update_player(player(club, name), None, account=user)


@pytest.mark.parametrize(
    ("measure", "number"), [("wins", "3"), ("win_rate", "75%"), ("wins_above_expected", "+1.0")]
)
def test_the_large_number_is_the_one_that_ranks(club, web, measure, number):
    record(club, "Ada", 3, 1)
    html = web.get(f"/c/crag/?ranked_by={measure}").text
    on_a_phone = re.findall(r"<td>(.*?)</td>", html, re.S)
    assert [words(cell) for cell in on_a_phone] == [number]


def test_a_saved_play_shows_the_number_that_ranks(club, web):
    club.ranked_by = "win_rate"
    club.save()
    assert "1 Ada provisional new 100%" in said(web, f"plays/{log(club, 'Ada', 'Ben').pk}/?saved")


def test_closer_defeats_are_given_as_the_reason(club, web):
    record(club, "Ada", 1, 7, columns=2)
    record(club, "Ben", 4, 5, columns=0)
    assert reasons(web) == {"Ada": "Above Ben (4–5): more columns in defeat.", "Ben": None}
    assert "more columns in defeat" in said(web)


@pytest.mark.parametrize("measure", ["rating", "wins_above_expected"])
def test_larger_tables_are_given_as_the_reason(club, web, measure):
    record(club, "Ada", 2, 4, table=4)
    record(club, "Ben", 3, 4)
    assert reasons(web, f"ranked_by={measure}")["Ada"].startswith("Above Ben (3–4): larger tables")


def test_stronger_opponents_are_given_as_the_reason(club, web):
    record(club, "Ace", 15, 0)
    record(club, "Ada", 3, 4, against="Ace")
    record(club, "Ben", 3, 3)
    assert reasons(web)["Ada"] == "Above Ben (3–3): stronger opponents."


def test_plays_outside_the_filter_are_given_as_the_reason(club, web):
    record(club, "Ada", 8, 0)
    record(club, "Ada", 0, 1, on=LATER)
    record(club, "Ben", 3, 2, on=LATER)
    assert "not shown here" in reasons(web, f"played_from={LATER}")["Ada"]
    assert reasons(web) == {"Ada": None, "Ben": None}


def test_a_provisional_player_is_told_why_a_better_record_comes_last(club, web):
    record(club, "Ada", 1, 4)
    record(club, "Ben", 2, 0)
    assert reasons(web) == {"Ada": None, "Ben": "Listed after the rest until they have 5 plays."}
    assert reasons(web, "ranked_by=wins") == {"Ada": None, "Ben": None}


def test_this_season_and_all_time_are_one_tap_apart(club, web):
    def periods(query):
        html = web.get(f"/c/crag/?{query}").text
        nav = html[html.index('aria-label="Period"') :].partition("</nav>")[0]
        links = re.findall(r'<a href="(.*?)"(.*?)>(.*?)</a>', nav, re.S)
        return [(words(text), url.partition("?")[2], "current" in on) for url, on, text in links]

    today = club.today()
    past = make_season(club, "Past", today - timedelta(9), today - timedelta(2))
    make_season(club, "Next", today + timedelta(1), today + timedelta(9))
    assert periods("")[0] == ("Last season", f"season={past.pk}", False)
    now = f"season={make_season(club, 'Now', today - timedelta(90), today).pk}"
    assert periods("") == [("This season", now, False), ("All time", "", True)]
    assert periods(now) == [("This season", now, True), ("All time", "", False)]


def test_a_players_page_has_the_rank_of_the_leaderboard_that_led_to_it(club, web):
    record(club, "Ada", 1, 4)
    record(club, "Ben", 2, 0, on=LATER)
    record(club, "Cy", 2, 0, on=LATER)
    season = make_season(club, starts_on=LATER)
    ben = f"players/{player(club, 'Ben').pk}/"
    assert "Joint 2nd of 3 by rating" in said(web, ben)
    assert "1st of 2 by wins above expectation" in said(web, f"{ben}?season={season.pk}")
    assert f"{ben}?ranked_by=wins" in web.get("/c/crag/?ranked_by=wins&sort=name").text
    assert "Joint 1st of 3 by wins" in said(web, f"{ben}?ranked_by=wins")
    players.update_player(player(club, "Ben"), None, is_retired=True)
    assert "Not ranked Retired" in said(web, ben)


def test_rivals_who_met_outside_the_filter_have_met(club, web):
    log(club, "Ada", "Ben")
    log(club, "Cy", "Ben")
    ada, ben, cy = (player(club, name).pk for name in ("Ada", "Ben", "Cy"))
    html = web.get(f"/c/crag/head-to-head/?player={ada}&opponent={ben}&variant=jumping").text
    assert "They have met once" in html
    assert f'head-to-head/?player={ada}&amp;opponent={ben}">See all' in html
    assert "have not met" in said(web, f"head-to-head/?player={ada}&opponent={cy}&variant=jumping")


def test_head_to_head_opens_on_your_rivals_or_the_leaders(club, web, owner):
    log(club, "Zoe", "Ben")
    assert "Zoe against everyone" in said(web, "head-to-head/")
    link(club, "Ben", owner)
    html = web.get("/c/crag/head-to-head/").text
    assert "Ben against everyone" in html
    assert 'href="?player="' in html
    assert 'class="grid"' in web.get("/c/crag/head-to-head/?player=").text


@pytest.mark.parametrize("path", ["", "plays/", "columns/", "head-to-head/"])
def test_an_empty_season_says_when_it_is(club, web, path):
    log(club, "Ada", "Ben", on=DAY - timedelta(60))
    text = said(web, f"{path}?season={make_season(club).pk}")
    assert "No plays in Spring The season ran from 1 March 2025" in text
    assert "Clear the filter" not in text


def test_a_page_with_nobody_on_it_does_not_deny_the_plays(club, web):
    record(club, "Ada", 1, 0)
    assert "No rivals here" in said(web, "head-to-head/")
    assert "Nobody to rank" in said(web, "?min_plays=2")
    newcomer = players.add_player(club, None, name="Ben")
    assert "Ben has no plays yet" in said(web, f"players/{newcomer.pk}/")


def test_filters_that_contradict_each_other_get_a_hint_but_no_error(club, web, api):
    log(club, "Ada", "Ben")
    backwards = f"?played_from={LATER}&played_to={DAY}"
    pages = ["", "plays/", "columns/", "head-to-head/", f"nights/{DAY}/", "embed/"]
    for path in [*pages, f"players/{player(club, 'Ada').pk}/"]:
        assert "“From” is after “To”" in said(web, path + backwards), path
    assert api.get(f"/api/v1/clubs/crag/plays/{backwards}").json()["results"] == []
    assert "is after" not in said(web, f"?played_from={DAY}&played_to={DAY}")
    assert "outside Spring" in said(web, f"?season={make_season(club).pk}&played_to=2024-01-01")
    assert "is for 2 players, not 3" in said(web, "?variant=five-columns&player_count=3")


def test_a_member_sees_their_own_row_first_and_nobody_else_does(
    public_club, web, owner, client, monkeypatch
):
    def names(reader, query=""):
        rows = reader.get(f"/c/crag/{query}").text.partition("<tbody")[2].partition("</table>")[0]
        return re.findall(r"\b(?:Ada|Ben|Cy|you)\b", words(rows))

    monkeypatch.setattr(statistics, "ROWS_PER_PAGE", 2)
    log(public_club, Ada=3, Ben=2, Cy=0)
    link(public_club, "Cy", owner)
    assert names(web) == ["Cy", "you", "Ada", "Ben"]
    assert names(client) == ["Ada", "Ben"]
    assert names(web, "?page=2") == ["Cy", "you"]
    assert names(client, "?page=2") == ["Cy"]


def test_a_members_own_page_is_offered_first(public_club, web, owner, client):
    log(public_club, "Ada", "Ben")
    link(public_club, "Ben", owner)
    assert "Your page Players" in said(web, "players/")
    assert "Ben you Ada Add a player" in said(web, "players/")
    assert "Players Ada Ben" in said(client, "players/")
    assert "Your page" not in said(client, "players/")


def test_places_say_how_many_plays_they_rest_on(club, web):
    log(club, "Ada", "Ben")
    log(club, "Ben", "Ada", "Cy")
    assert "(places known in 1 of 2)" in web.get("/c/crag/").text
    assert "the 1 of 2 plays" in web.get(club.players.get(name="Ada").get_absolute_url()).text


def test_the_form_for_a_season_labels_no_hidden_field(web):
    assert "Seen" not in web.get("/c/crag/seasons/").text
