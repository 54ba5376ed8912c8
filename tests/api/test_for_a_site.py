"""What a ranking site reads: everyone's ratings, the nights, ranks and counts."""

import random
from collections import defaultdict
from datetime import timedelta

import pytest

from tests.factories import DAY, draft, log, make_club, make_season, player
from tracker.api.schema import whole_schema
from tracker.plays import players, recording
from tracker.plays.drafts import SeatDraft

CLUB = "/api/v1/clubs/crag/"
STRICT = {"Prefer": "handling=strict"}
FILTERS = ["", "player_count=2", f"variant=jumping&played_to={DAY + timedelta(3)}"]


def follow(api, url):
    while url:
        page = api.get(url).json()
        yield from page["results"]
        url = page["next"]


def address(path):
    return path.format_map(defaultdict(lambda: 1, club="crag", slug="standard", day=DAY))


def refusals(reply):
    return [(error["field"], error["code"]) for error in reply.json()["errors"]]


@pytest.fixture
def busy(club):
    """Ties, guests who share a name, friendlies, and dates logged out of order."""
    chance = random.Random(14)
    people = [*((name, False) for name in ("Ada", "Ben", "Cy", "Di")), *[("Gus", True)] * 2]
    for _play in range(30):
        table = chance.sample(people, chance.randint(2, 4))
        seats = [SeatDraft(n, guest=g, winner=at == 0) for at, (n, g) in enumerate(table)]
        day = DAY + timedelta(chance.randrange(7))
        variant = chance.choice(["standard", "jumping"])
        log(club, *seats, on=day, variant=variant, rated=chance.random() > 0.15)
    log(club, "Ada", "Ben", on=DAY + timedelta(9), rated=False)
    return club


def test_the_clubs_ratings_are_every_regulars_own(busy, api):
    for query in FILTERS:
        everyones = list(follow(api, f"{CLUB}ratings/?page_size=7&{query}"))
        days = [row["played_on"] for row in everyones]
        assert days
        assert days == sorted(days)
        own = [
            row | {"player": one.pk, "name": one.name}
            for one in busy.players.regulars().order_by("pk")
            for row in follow(api, f"{CLUB}players/{one.pk}/ratings/?{query}")
        ]
        assert sorted(everyones, key=lambda row: row["player"]) == own


def test_a_correction_between_two_pages_of_ratings_repeats_no_row(club, api):
    play = log(club, "Ada", "Ben", "Cy")
    first = api.get(f"{CLUB}ratings/?page_size=1").json()
    recording.correct_play(play, draft("Cy", "Ben", "Ada"), None)
    rows = [*first["results"], *follow(api, first["next"])]
    assert sorted(row["name"] for row in rows) == ["Ada", "Ben", "Cy"]


def test_the_nights_agree_with_their_recaps(busy, api):
    def as_listed(recap):
        winners = [
            {name: value for name, value in row.items() if not name.startswith("rating")}
            for row in recap["winners"]
        ]
        counts = {"player_count": len(recap["players"]), "guest_count": len(recap["guests"])}
        same = {name: recap[name] for name in ("played_on", "plays", "guest_winners")}
        return same | counts | {"winners": winners}

    days = [DAY + timedelta(later) for later in range(9, -1, -1)]
    for query in FILTERS:
        recaps = [api.get(f"{CLUB}nights/{day}/?{query}").json() for day in days]
        nights = list(follow(api, f"{CLUB}nights/?page_size=2&{query}"))
        assert nights == [as_listed(recap) for recap in recaps if recap["plays"]] != []
    assert any(night["guest_winners"] for night in follow(api, f"{CLUB}nights/"))


def test_more_rows_take_no_more_queries(busy, client, django_assert_max_num_queries):
    busy.is_public = True
    busy.save()
    for slug in ("one", "two", "three"):
        make_club(slug, is_public=True)
    for url, most in [(f"{CLUB}nights/", 7), (f"{CLUB}ratings/", 3), ("/api/v1/clubs/", 1)]:
        with django_assert_max_num_queries(most):
            assert len(client.get(url).json()["results"]) > 3


@pytest.mark.parametrize("route", ["nights", "ratings"])
def test_an_empty_club_has_empty_lists_and_bad_input_is_named(club, api, route):
    assert api.get(f"{CLUB}{route}/").json() == {"results": [], "next": None}
    for name, value in [("cursor", "soon"), ("page_size", 501), ("season", 99)]:
        assert refusals(api.get(f"{CLUB}{route}/?{name}={value}"))[0][0] == name


def test_a_players_rank_is_the_leaderboards(busy, api):
    players.update_player(player(busy, "Di"), None, is_retired=True)
    for query in [*FILTERS, f"season={make_season(busy).pk}"]:
        board = api.get(f"{CLUB}leaderboard/?{query}").json()
        ranks = {row["player"]: row["rank"] for row in board["results"]}
        for one in [*busy.players.regulars(), busy.players.filter(is_guest=True).first()]:
            stats = api.get(f"{CLUB}players/{one.pk}/stats/?{query}&min_plays=99").json()
            placing = stats["rank"], stats["ranked_players"], stats["ranked_by"]
            assert placing == (ranks.get(one.pk), len(ranks), board["ranked_by"])


def test_a_club_counts_its_plays_and_players(club, api):
    def counts(shown):
        return [shown[name] for name in ("plays", "friendlies", "players", "latest_night")]

    assert counts(api.get(CLUB).json()) == [0, 0, 0, None]
    assert counts(api.post("/api/v1/clubs/", {"slug": "new", "name": "New"}).json())[0] == 0
    log(club, "Ada", "Ben", "Cy")
    log(club, SeatDraft("Gus", guest=True, winner=True), "Ben")
    log(club, "Ada", "Ben", on=DAY + timedelta(1), rated=False)
    for rated in (True, False):
        recording.delete_play(log(club, "Ada", "Ben", on=DAY + timedelta(2), rated=rated), None)
    log(make_club("other"), "Eve", "Fay")
    shown = api.get(CLUB).json()
    assert counts(shown) == [2, 1, 3, str(DAY)]
    assert shown in api.get("/api/v1/clubs/").json()["results"]
    assert api.put(CLUB, shown | {"plays": 9}).json() == shown


def test_a_merged_players_404_says_whom_they_became(club, api, client):
    log(club, "Ada", "Zoe")
    first, second, last = (players.add_player(club, None, name=name) for name in "ABC")
    url = f"{CLUB}players/{first.pk}/"
    players.merge_players(first, second, None)
    players.merge_players(second, last, None)
    replies = [api.get(url + more) for more in ("", "stats/", "ratings/", "trophies/")]
    for reply in [*replies, api.patch(url, {"name": "D"}), api.post(f"{url}anonymise/")]:
        assert (reply.status_code, reply.json()["merged_into"]) == (404, last.pk)
        assert f"merged into C, whose id is {last.pk}" in reply.json()["detail"]
    assert "merged_into" not in client.get(url).json()  # the club is private
    make_club("other", is_public=True)
    assert "merged_into" not in api.get(url.replace("crag", "other")).json()
    players.delete_player(last, None)
    assert "merged_into" not in api.get(url).json()


@pytest.mark.either_database
def test_an_unknown_parameter_is_refused_only_on_request(club, api, client):
    url = f"{CLUB}leaderboard/?seson=1&page_size=5&min_plays=1"
    for prefer in (
        "",
        "handling=lenient",
        "handling=lenient, handling=strict",
        "x=handling=strict",
    ):
        reply = api.get(url, headers={"Prefer": prefer})
        assert (reply.status_code, "Preference-Applied" in reply) == (200, False)
    for prefer in ("handling=strict", 'wait=5, Handling = "strict"; more'):
        reply = api.get(url, headers={"Prefer": prefer})
        assert (reply.status_code, refusals(reply)) == (400, [("seson", "unknown_parameter")])
    assert "season" in reply.json()["detail"]
    assert api.head(url, headers=STRICT).status_code == 400
    good = api.get(url.replace("seson=1", ""), headers=STRICT)
    assert (good.status_code, good["Preference-Applied"]) == (200, "handling=strict")
    assert "Prefer" in good["Vary"]
    assert client.get(url, headers=STRICT).status_code == 404
    body = {"players": [{"name": "Ada", "winner": True}, {"name": "Ben"}]}
    assert api.post(f"{CLUB}plays/?dry_run=true", body, headers=STRICT).status_code == 400
    assert not club.plays.exists()


@pytest.mark.either_database
def test_every_operation_can_be_strict(club, api):
    for path, operations in whole_schema()["paths"].items():
        url = address(path)
        for method in operations:
            reply = api.generic(method, f"{url}?nonsense=1", headers=STRICT)
            assert refusals(reply) == [("nonsense", "unknown_parameter")], (method, path)


@pytest.mark.either_database
def test_another_origin_may_ask_for_strictness(public_club, client):
    origin = {"Origin": "https://ranking.example"}
    asking = {"Access-Control-Request-Method": "GET", "Access-Control-Request-Headers": "prefer"}
    assert "prefer" in client.options(CLUB, headers=origin | asking)["Access-Control-Allow-Headers"]
    reply = client.get(CLUB, headers=origin | STRICT)
    assert "Preference-Applied" in reply["Access-Control-Expose-Headers"]


@pytest.mark.either_database
def test_the_schema_asks_for_a_login_only_where_a_stranger_is_refused(public_club, client):
    assert {} in whole_schema()["security"]
    for path, operations in whole_schema()["paths"].items():
        if "get" in operations:
            is_refused = client.get(address(path)).status_code == 401
            assert is_refused == ("security" in operations["get"]), path


@pytest.mark.either_database
def test_the_schema_requires_exactly_what_a_stranger_always_gets(public_club, client):
    play = log(public_club, "Ada", "Ben")
    shown = client.get(f"{CLUB}plays/{play.pk}/").json()
    replies = {
        "Play": shown,
        "Seat": shown["players"][0],
        "Club": client.get(CLUB).json(),
        "Player": client.get(f"{CLUB}players/").json()["results"][0],
        "Change": client.get(f"{CLUB}changes/").json()["results"][0],
    }
    schemas = whole_schema()["components"]["schemas"]
    for name, reply in replies.items():
        assert set(schemas[name]["required"]) == set(reply), name
    assert "nullable" not in schemas["Seat"]["properties"]["player"]
    assert schemas["PlayRequest"]["required"] == ["players"]
