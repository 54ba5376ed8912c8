import json
import os
import re
import subprocess
import sys
from datetime import timedelta
from html import unescape
from io import BytesIO
from itertools import combinations
from urllib.parse import parse_qs, urlsplit

import pytest
from PIL import Image, ImageDraw

from tests.clubs.holders import expire, holding
from tests.factories import DAY, log, make_season, player
from tracker.plays import players, recording
from tracker.plays.drafts import SeatDraft
from tracker.site.sharing import painting
from tracker.site.sharing.canvas import Canvas

pytestmark = pytest.mark.either_database

NIGHT = f"/c/crag/nights/{DAY}/"
NAMES = ["Łucja Żółć", "Nguyễn Thị Đào", "Ἀθηνᾶ Ξένου", "Їжак Щукин"]


@pytest.fixture
def drawn(monkeypatch):
    """Each text that Pillow is asked to draw, with its box in the finished picture."""
    texts, draw = [], ImageDraw.ImageDraw.text

    def note(self, start, words, colour, font, anchor):
        if words:
            box = self.textbbox(start, words, font, anchor)
            texts.append((words, [edge * painting.WIDTH / self.im.size[0] for edge in box]))
        draw(self, start, words, colour, font, anchor)

    monkeypatch.setattr(ImageDraw.ImageDraw, "text", note)
    return texts


@pytest.fixture
def painted(monkeypatch):
    """The cards that would have been painted, which takes far longer than making them."""
    cards = []
    monkeypatch.setattr(painting, "paint", lambda card: cards.append(card) or b"picture")
    return cards


def pages(club, name):
    return ["/c/crag/", NIGHT, player(club, name).get_absolute_url()]


def preview_of(reply):
    return unescape(re.search(r'"og:image"\s+content="([^"]+)"', reply.text)[1])


def described(client, page, query=""):
    return unescape(re.search(r'alt="(Crag[^"]+)"', client.get(f"{page}share/?{query}").text)[1])


def test_a_public_link_unfolds_with_a_picture_of_its_page(public_club, client, drawn):
    log(public_club, *NAMES)
    for page in pages(public_club, NAMES[3]):
        drawn.clear()
        reply = client.get(preview_of(client.get(page)))
        picture = Image.open(BytesIO(reply.content))
        assert (reply["Content-Type"], picture.size) == ("image/png", (1200, 630))
        expected = NAMES[3:] if "players" in page else NAMES
        assert all(name in " ".join(words for words, _box in drawn) for name in expected)
    assert preview_of(client.get("/c/crag/plays/")).endswith("icon.png")


def test_a_word_with_a_hyphen_is_broken_only_if_no_line_holds_it():
    canvas = Canvas(10, 10, "white")
    room = canvas.width_of("Anne-Marie won", 20, False)
    assert canvas.wrapped("Today our Anne-Marie won", 20, room) == ["Today our", "Anne-Marie won"]
    assert canvas.wrapped("Anne-Marie", 20, room / 2) == ["Anne-", "Marie"]


def test_long_names_stay_in_the_picture_and_off_each_other(club, web, drawn):
    club.name = "Щ" * 60
    club.save()
    names = [f"{letter * 28} {letter * 31}" for letter in "WЖΩM"] + [f"Ada {n}" for n in range(5)]
    for index in (0, 1, 2, 5):
        log(club, names[index], names[3], names[4], names[6 + index % 3])
    season = make_season(club, "W" * 60).pk
    query = f"?season={season}&variant=standard&player_count=4&played_from={DAY}&played_to={DAY}"
    for page in pages(club, names[0]):
        drawn.clear()
        web.get(f"{page}picture.png{query}&min_plays=1&retired=true")
        assert len(drawn) > 20
        for words, (left, top, right, bottom) in drawn:
            assert min(left, top, 1200 - right, 630 - bottom) > 25, words
            assert right < 425 or left > 490, words
        for (words, one), (others, other) in combinations(drawn, 2):
            gaps = [one[axis] - other[axis + 2] for axis in (0, 1)]
            gaps += [other[axis] - one[axis + 2] for axis in (0, 1)]
            assert max(gaps) >= 0, (words, others)


def test_a_double_name_is_broken_at_its_hyphen_rather_than_shrunk(club, web, drawn):
    log(club, name := "Ζωή Παπαδοπούλου-Κωνσταντινίδου", "Ben")
    web.get(f"{player(club, name).get_absolute_url()}picture.png")
    assert {"Παπαδοπούλου-", "Κωνσταντινίδου"} <= {words.split()[-1] for words, _box in drawn}


def test_a_picture_of_nothing_says_so(club, web, drawn):
    log(club, "Ada", SeatDraft("Gus", guest=True), rated=False)
    assert web.get(f"{NIGHT}picture.png").status_code == 200
    assert {"Nobody to rank", "1 friendly, not counted"} <= {words for words, _box in drawn}
    assert "Nobody to rank" in described(web, "/c/crag/")
    assert "No plays to count" in described(web, player(club, "Ada").get_absolute_url())
    assert "A guest fills one seat" in described(web, player(club, "Gus").get_absolute_url())


def test_a_picture_has_the_pages_figures_and_names_its_filters(club, web, api):
    log(club, "Ada", "Ben", location="Attic")
    log(club, "Ada", "Ben", SeatDraft("Gus", guest=True), variant="jumping")
    log(club, "Ben", "Ada", rated=False)
    ada, ben = (
        row["rating"] for row in api.get("/api/v1/clubs/crag/leaderboard/").json()["results"]
    )
    board, night, own = (described(web, page, "sort=plays") for page in pages(club, "Ben"))
    assert board.endswith(f"14 March 2025 · 1. Ada: 2–0, {ada:.0f} · 2. Ben: 0–2, {ben:.0f}")
    assert f"2 games · 1 friendly, not counted · 1. Ada: 2–0, +{ada - 1500:.0f}" in night
    assert "Gus: 0–1, –" in night
    assert f"Ben · 2nd of 2 · Ranked by rating · Rating: {ben:.0f} · Won–lost: 0–2" in own
    filtered = described(web, "/c/crag/", "variant=jumping&ranked_by=wins")
    assert "Ranked by wins · As of 14 March 2025 · Variant: Jumping · 1. Ada: 1–0, 1" in filtered
    assert "From: 1\xa0Mar\xa02025 · " in described(web, "/c/crag/", "played_from=2025-03-01")
    for route in ("picture.png", "share/"):
        assert web.get(f"/c/crag/{route}?season=99").status_code == 400


def test_a_picture_is_drawn_once_for_each_state_and_language(public_club, client, painted):
    log(public_club, "Ada", "Ben")
    address = preview_of(client.get("/c/crag/?variant=standard&sort=name"))
    etag = client.get(address)["ETag"]
    assert client.get(f"{address}&more=1", headers={"If-None-Match": etag}).status_code == 304
    assert [card.notes[-1] for card in painted] == ["Variant: Standard"]
    client.get(address, headers={"Accept-Language": "de"})
    assert "März" in painted[1].description
    players.anonymise_player(player(public_club, "Ada"), None)
    assert preview_of(client.get("/c/crag/?variant=standard")) != address
    client.get(address)
    assert "Ada" not in painted[2].description


def test_a_chat_gets_the_picture_in_the_clubs_language(public_club, client, painted):
    public_club.language = "fr"
    public_club.save()
    log(public_club, "Ada", "Ben")
    client.get("/c/crag/picture.png")
    assert "mars" in painted[0].description


def test_a_private_clubs_pictures_need_access(club, web, client, painted):
    log(club, "Ada", "Ben")
    holder = holding(club, "view")
    for page in pages(club, "Ada"):
        assert "og:image" not in web.get(page).text
        assert f"{page}share/" in web.get(page).text
        replies = [one.get(f"{page}picture.png") for one in (web, holder, client)]
        assert [reply.status_code for reply in replies] == [200, 200, 404]
        assert "private" in replies[0]["Cache-Control"]
    expire(holder.link)
    assert holder.get("/c/crag/picture.png").status_code == 404


def test_a_merged_players_picture_is_of_whom_they_became(club, web, painted):
    log(club, "Ada", "Ben")
    typo, gone = (players.add_player(club, None, name=name) for name in ("Adda", "Gone"))
    players.merge_players(typo, player(club, "Ada"), None)
    players.delete_player(gone, None)
    web.get(f"{typo.get_absolute_url()}picture.png")
    assert [card.title for card in painted] == ["Ada"]
    assert web.get(f"{gone.get_absolute_url()}picture.png").status_code == 404


@pytest.mark.slow
def test_pillow_is_not_loaded_with_the_routes(tmp_path):
    code = "import sys, tracker.wsgi, tracker.urls; sys.exit('PIL' in sys.modules)"
    settings = {"TOPOUT_DATA": str(tmp_path), "DJANGO_SETTINGS_MODULE": "tracker.settings"}
    assert subprocess.call([sys.executable, "-c", code], env=os.environ | settings) == 0


def sent_to_bgstats(client, play):
    page = client.get(play.get_absolute_url()).text
    link = re.search(r'"(https://app.bgstatsapp.com/createPlay.html[^"]+)"', page)
    assert not (link and set(link[1]) & set("+ &"))
    return link and json.loads(parse_qs(urlsplit(link[1]).query)["data"][0])


def test_a_play_can_be_sent_to_bg_stats(club, web):
    club.timezone = "Pacific/Kiritimati"
    club.save()
    winner = SeatDraft('Їжак & "Co" +1', columns_claimed=3, turn_order=2)
    loser = SeatDraft("Ben", columns_claimed=0, turn_order=1)
    play = log(club, loser, winner, location="Attic", notes="Hush")
    sent = sent_to_bgstats(web, play)
    assert not re.search("Attic|Hush", json.dumps(sent))
    assert (sent["sourcePlayId"], sent["game"]["bggId"]) == (str(play.uuid), 41)
    assert sent["playDate"].startswith(f"{DAY - timedelta(1)} 22:00:")  # noon at the club
    ids = [str(seat.player.uuid) for seat in play.seats.all()]
    assert [one.pop("sourcePlayerId") for one in sent["players"]] == ids
    assert sent["players"] == [
        {"name": winner.name, "winner": True, "startPlayer": False, "score": 3, "rank": 1},
        {"name": "Ben", "winner": False, "startPlayer": True, "score": 0, "rank": 2},
    ]
    recording.delete_play(play, None)
    assert not sent_to_bgstats(web, play)


def test_bg_stats_is_told_no_count_or_place_that_is_unknown(club, web):
    sent = sent_to_bgstats(web, log(club, "Ada", "Ben", "Cy"))
    assert sent["game"]["noPoints"]
    assert [one.keys() & {"score", "rank"} for one in sent["players"]] == [set()] * 3
