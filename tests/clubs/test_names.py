"""One name whatever its apostrophe, one order for names, and a club's address and time zone."""

import json
import re
from html import unescape
from pathlib import Path

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

import tracker
from tests.factories import (
    DAY,
    form_data,
    log,
    make_club,
    make_season,
    player,
    start_live,
    store_namesakes,
    untouched,
)
from tracker.clubs.models import Club, Player
from tracker.clubs.text import APOSTROPHES, name_key
from tracker.plays import players
from tracker.plays.picking import picker
from tracker.rankings.seasons import save_season

API = "/api/v1/clubs/crag"
IN_ORDER = [
    *("ada", "Ann Zoe", "Anna", "Émile", "Łukasz", "Max", "Oda", "O’Dell", "Øystein"),
    *("Straße", "Strata", "Zed", "Борис", "Жанна", "Зоя"),
]


@pytest.fixture
def admin(web, owner):
    owner.is_staff = owner.is_superuser = True
    owner.save()
    return web


def names(club):
    return sorted(club.players.values_list("name", flat=True))


def winner(play):
    return play.seats.get(winner=True).player


@pytest.mark.parametrize("mark", "’‘ʼʻ`´′＇")
def test_what_looks_like_an_apostrophe_is_one(mark):
    assert name_key(f"van {mark}t Hoff") == name_key("Van 't Hoff") != name_key("van t Hoff")


def test_the_browser_has_the_same_apostrophes():
    script = Path(tracker.__file__).parent / "site/static/topout/js/form/seats.js"
    assert f"/[{APOSTROPHES}]/g" in script.read_text(encoding="utf-8")


def test_every_way_in_finds_the_same_player(club, web, api):
    log(club, "Ben", "O'Dell")
    web.post("/c/crag/plays/new/", form_data({"name": "O’Dell", "winner": "on"}, {"name": "Ben"}))
    api.post(f"{API}/plays/", {"players": [{"name": "o‘dell", "winner": True}, {"name": "Ben"}]})
    assert start_live(club, names=("OʼDell", "Ben")).names[0] == "O'Dell"
    assert player(club, "O'Dell").seats.count() == 3
    assert web.post("/c/crag/players/", {"name": "O’Dell"}).context["twin"].name == "O'Dell"
    assert api.post(f"{API}/players/", {"name": "O’Dell"}).status_code == 400
    assert api.get(f"{API}/players/", {"name": "O’Dell"}).json()["results"][0]["name"] == "O'Dell"
    assert names(club) == ["Ben", "O'Dell"]


@pytest.mark.parametrize("model", ["clubs/player", "clubs/club", "plays/play", "rankings/season"])
def test_the_admin_searches_with_any_apostrophe(club, admin, model):
    log(club, "O’Dell (Jr)", "Ben")
    log(club, "Odell", "Ben")
    make_season(club, "O’Dell cup")
    Club.objects.update(name="O’Dell’s")
    for typed, count in [("o'dell", 1), ("O`De", 1), ("O'(", 0)]:
        assert admin.get(f"/admin/{model}/", {"q": typed}).context["cl"].result_count == count


def test_seasons_have_one_name_too_but_two_already_stored_can_be_edited(club):
    make_season(club, "Spring '25")
    with pytest.raises(ValidationError, match="already a season"):
        make_season(club, "Spring ’25")
    stored = club.seasons.create(name="Spring ’25", starts_on=DAY, ends_on=DAY)
    assert save_season(stored, None).name == "Spring ’25"


def test_an_exact_spelling_picks_between_two_who_are_stored(club, api):
    straight, curly = store_namesakes(club)
    assert winner(log(club, "o’dell", "o'dell")) == curly
    assert winner(log(club, "O'Dell", "O’Dell")) == straight
    with pytest.raises(ValidationError, match="could be"):
        log(club, "O`Dell", "Ben")
    for name, found in [("O’Dell", [curly]), ("O`Dell", [straight, curly])]:
        results = api.get(f"{API}/players/", {"name": name}).json()["results"]
        assert [one["id"] for one in results] == [one.pk for one in found]


def test_either_can_be_edited_but_neither_spelling_taken(club, admin):
    straight, curly = store_namesakes(club)
    players.update_player(straight, None, is_retired=True)
    url = f"/admin/clubs/player/{curly.pk}/change/"
    form = admin.get(url).context["adminform"].form
    assert admin.post(url, untouched(form) | {"name": "O’DELL"}).status_code == 302
    ben = players.add_player(club, None, name="Ben")
    for who, name in [(curly, "O'Dell"), (ben, "O`Dell")]:
        with pytest.raises(ValidationError, match=f"player {straight.pk}|player {curly.pk}"):
            players.update_player(who, None, name=name)
    assert names(club) == ["Ben", "O'Dell", "O’DELL"]


def test_owners_are_offered_a_merge_unless_the_two_shared_a_play(club, web, client, member):
    straight, curly = store_namesakes(club)
    store_namesakes(club, "D'Arcy", "D’Arcy")
    log(club, "D'Arcy", "D’Arcy")
    log(club, "O’Dell", "D’Arcy")
    (link,) = re.findall(r'href="(\S+)#merge"', web.get("/c/crag/players/").text)
    assert link == f"/c/crag/players/{curly.pk}/edit/"
    assert f'<option value="{straight.pk}" selected>' in web.get(link).text
    client.force_login(member)
    assert "#merge" not in client.get("/c/crag/players/").text
    web.post(f"/c/crag/players/{curly.pk}/merge/", {"into": straight.pk})
    assert "#merge" not in web.get("/c/crag/players/").text
    assert winner(log(club, "O’Dell", "Ben")) == straight


@pytest.mark.thorough
def test_the_upgrade_keeps_both_and_orders_what_was_stored(transactional_db):
    before = [("clubs", "0001_initial")]
    executor = MigrationExecutor(connection)
    latest = executor.loader.graph.leaf_nodes()
    try:
        old = executor.migrate(before).apps
        for name in ("Zenith", "Étoile"):
            club = old.get_model("clubs", "Club").objects.create(name=name, slug=name[1:])
        for name in ("Zed", "O’Dell", "O'Dell", "Émile"):
            old.get_model("clubs", "Player").objects.create(
                club=club, name=name, name_key=name.lower()
            )
    finally:
        MigrationExecutor(connection).migrate(latest)
    assert [club.name for club in Club.objects.all()] == ["Étoile", "Zenith"]
    assert list(Player.objects.order_by("sort_key").values_list("name", "name_key")) == [
        ("Émile", "émile"),
        ("O'Dell", "o'dell"),
        ("O’Dell", "o'dell"),
        ("Zed", "zed"),
    ]
    assert winner(log(Club.objects.first(), "O’Dell", "O'Dell")).name == "O’Dell"


def order_in(text):
    found = re.findall("|".join(rf"\b{name}\b" for name in IN_ORDER), unescape(text))
    return list(dict.fromkeys(found))


def test_every_list_of_players_has_one_order(club, admin, api):
    for name in reversed(IN_ORDER):
        log(club, "Host", name)
    host = player(club, "Host").pk
    for path in [
        "/c/crag/players/",
        f"/c/crag/players/{host}/edit/",
        "/admin/clubs/player/",
        "/admin/clubs/player/?o=1",
    ]:
        assert order_in(admin.get(path).text) == IN_ORDER, path
    chips = [name for name in picker(club)["chips"] if name != "Host"]
    assert chips == [name for name in IN_ORDER if name in chips] != []


def test_the_statistics_have_that_order_too(club, web, api):
    in_order = ["ada", "Émile", "Łukasz", "Zed"]
    for name in reversed(in_order):
        log(club, name, f"Rival {len(club.plays.all())}")
    for path in ["/leaderboard/", "/leaderboard/?sort=name", f"/nights/{DAY}/"]:
        assert order_in(json.dumps(api.get(API + path).json(), ensure_ascii=False)) == in_order
    for name in reversed(in_order):
        log(club, "Host", name)
    rivals = api.get(f"{API}/head-to-head/", {"player": player(club, "Host").pk}).json()
    assert order_in(json.dumps(rivals, ensure_ascii=False)) == in_order
    options = re.findall("<option.*?</option>", web.get("/c/crag/plays/").text)
    assert order_in("".join(options)) == in_order


def test_clubs_have_that_order_too(club, owner, admin):
    for number, name in enumerate(["Zed", "Émile", "ada"]):
        other = make_club(f"club-{number}", owner)
        other.name = name
        other.save()
    for path in ["/", "/account/", "/admin/clubs/club/", "/admin/clubs/club/?o=1"]:
        assert order_in(admin.get(path).text) == ["ada", "Émile", "Zed"], path


def test_a_club_in_any_script_gets_an_address_from_its_name(web):
    for name, slug in [
        ("Клуб Вершина", "klub-vershina"),
        ("Κορυφή", "koryfi"),
        ("山岳会", "shanyuehui"),
        ("Łódź Straße 🎲", "lodz-strasse"),
        ("🎲", "game_die"),
        ("???", "club"),
    ]:
        assert web.post("/clubs/new/", {"name": name, "timezone": "UTC"}).url == f"/c/{slug}/"


def test_time_zones_are_listed_by_city(web):
    page = web.get("/clubs/new/").text
    zones = dict(re.findall(r'<option value="(\S+)"[^>]*>([^<]+)', page))
    assert zones["America/Argentina/Buenos_Aires"] == "Buenos Aires, Argentina"
    assert list(zones).index("Europe/Lisbon") < list(zones).index("America/New_York")
    assert not {"Asia/Calcutta", "Etc/GMT+5", "US/Eastern"} & set(zones)
    aliases = json.loads(unescape(re.search(r'data-guess-zone="([^"]+)', page)[1]))
    assert (aliases["Asia/Calcutta"], aliases["Europe/Kiev"]) == ("Asia/Kolkata", "Europe/Kyiv")
    assert "data-guess-zone" not in web.post("/clubs/new/", {"name": "", "timezone": "UTC"}).text


def test_a_club_keeps_a_zone_that_is_not_listed(club, web):
    Club.objects.update(timezone="Etc/GMT+5")
    page = web.get("/c/crag/settings/")
    assert '<option value="Etc/GMT+5" selected>' in page.text
    web.post("/c/crag/settings/", untouched(page.context["form"]) | {"name": "Cliff"})
    assert Club.objects.values_list("name", "timezone").get() == ("Cliff", "Etc/GMT+5")
