"""Who gets which language, and what stays the same in all of them."""

import re
from datetime import date
from io import BytesIO
from pathlib import Path

import pytest
from django.test import Client
from django.utils import translation
from pypdf import PdfReader

import tracker
from tests.factories import DAY, form_data, log, make_club, player, start_live
from tracker.exchange.importing.report import Choices
from tracker.exchange.importing.running import import_file
from tracker.exchange.readers.sheets.words import find_variant
from tracker.exchange.reading import Source
from tracker.plays.drafts import PlayDraft, SeatDraft
from tracker.plays.players import anonymise_player
from tracker.plays.recording import correct_play
from tracker.rankings.rounding import percentage
from tracker.site.template_tags import day, decimal, ordinal, signed

pytestmark = pytest.mark.either_database

GERMAN, FRENCH = {"Accept-Language": "de-AT,de;q=0.9,en;q=0.5"}, {"Accept-Language": "fr-CA"}


@pytest.mark.parametrize(
    ("asked", "language", "word"),
    [
        ("de-AT,en;q=0.5", "de", "Regeln"),
        ("pl,fr;q=0.8,de;q=0.7", "fr", "Règles"),
        ("en-US,de;q=0.9", "en-gb", "Rules"),
        ("ja", "en-gb", "Rules"),
        ("de;q=x,\x7f", "en-gb", "Rules"),
    ],
)
def test_the_browser_chooses(client, asked, language, word):
    page = client.get("/rules/", headers={"Accept-Language": asked})
    assert f'<html lang="{language}">' in page.text
    assert word in page.text
    assert "Accept-Language" in page["Vary"]


def test_the_switch_overrules_the_browser_and_leads_back(db):
    client, here = Client(enforce_csrf_checks=True), "http://testserver/rules/?columns=7"
    reply = client.post("/language/", {"language": "fr"}, headers={"Referer": here})
    assert reply.url == here
    assert reply.cookies["django_language"]["max-age"] > 365 * 24 * 3600
    assert "Règles" in client.get("/rules/", headers=GERMAN).text
    reply = client.post("/language/", {"language": "xx"}, headers={"Referer": "http://elsewhere/"})
    assert (reply.url, list(reply.cookies)) == ("/", [])


def test_a_reader_who_states_no_language_gets_the_clubs(public_club, client):
    public_club.language = "de"
    public_club.save()
    log(public_club, "Ada", "Ben")
    assert "Ada schlug Ben" in client.get("/c/crag/feed.atom").text
    assert "Classement" in client.get("/c/crag/", headers=FRENCH).text


def test_a_new_club_takes_its_founders_language(web, owner):
    web.post("/clubs/new/", {"name": "Keller", "timezone": "UTC"}, headers=GERMAN)
    assert owner.memberships.get(club__name="Keller").club.language == "de"


@pytest.mark.parametrize(
    ("language", "written"),
    [
        ("en-gb", ["1.5", "−0.3", "12.5%", "1st", "2nd", "11th", "21st", "Saturday 1 March 2025"]),
        ("de", ["1,5", "−0,3", "12,5\xa0%", "1.", "2.", "11.", "21.", "Samstag, 1. März 2025"]),
        ("fr", ["1,5", "−0,3", "12,5\xa0%", "1er", "2e", "11e", "21e", "samedi 1er mars 2025"]),
    ],
)
def test_figures_and_dates_follow_the_language(language, written):
    with translation.override(language):
        figures = [decimal(1.5), signed(-0.25, 1), percentage(0.125, 1)]
        ordinals = map(ordinal, [1, 2, 11, 21])
        assert [*figures, *ordinals, day(date(2025, 3, 1), "full")] == written


def test_what_is_cached_for_one_reader_is_not_shown_to_another(club, web, api):
    log(club, "Ada", "Ben")
    night, scene = f"/c/crag/nights/{DAY}/", f"{start_live(club).get_absolute_url()}scene/"
    for headers, recap, turn in [
        (GERMAN, "Ada hat den Abend gewonnen", "Ada würfelt"),
        ({}, "Ada won the night", "Ada to roll"),
        (FRENCH, "Ada a remporté la soirée", "À Ada de lancer"),
    ]:
        assert recap in web.get(night, headers=headers).text
        assert turn in web.get(scene, headers=headers).text
    assert "Ada won the night" in api.get(f"/api/v1/clubs/crag/nights/{DAY}/", headers=GERMAN).text


def test_a_rule_error_names_the_variant_in_the_readers_language_but_not_in_the_api(web, api):
    seats = [{"name": "Ada", "winner": "on"}, {"name": "Ben"}, {"name": "Cy"}]
    page = web.post("/c/crag/plays/new/", form_data(*seats, variant="five-columns"), headers=GERMAN)
    assert "„Fünf Spalten“ ist für 2 Spieler, nicht für 3." in page.text
    body = {"variant": "five-columns", "players": [{"name": one["name"]} for one in seats]}
    reply = api.post("/api/v1/clubs/crag/plays/", body, headers=GERMAN)
    assert "Five columns is for 2 players, not 3." in reply.text


def test_stored_names_are_in_no_readers_language(club, owner, web):
    guests = [{"name": name, "guest": "on"} for name in ("", "Invité 2", "Gastón")]
    form = form_data({"name": "Ada", "winner": "on"}, *guests)
    page = web.post("/c/crag/plays/new/", form, headers=GERMAN, follow=True)
    with translation.override("de"):
        anonymise_player(ada := player(club, "Ada"), owner)
    stored = set(club.players.values_list("name", flat=True))
    assert stored == {f"Anonymous {ada.pk}", "Guest", "Guest 2", "Gastón"}
    assert "Gast 2" in page.text


@pytest.mark.parametrize(
    "address", ["export/csv/", "export/json/", "export/bgstats/", "leaderboard.csv"]
)
def test_files_are_the_same_in_every_language(club, web, address):
    log(club, Ada=[6, 7, 8, 9], Ben=1, variant="four-columns")
    replies = [web.get(f"/c/crag/{address}", headers=headers) for headers in ({}, GERMAN)]
    assert replies[0].status_code == 200
    assert replies[0].getvalue() == replies[1].getvalue()


def test_the_offline_copy_is_renewed_after_a_switch(web):
    def stamp():
        return web.get("/offline/inventory/?club=crag").json()["stamp"]

    before = stamp()
    assert stamp() == before
    web.post("/language/", {"language": "de"})
    assert stamp() != before


def test_a_pdf_is_in_the_readers_language(client):
    pdf = PdfReader(BytesIO(client.get("/print/?players=2", headers=GERMAN).content))
    assert "WÜRFELN" in pdf.pages[0].extract_text()


def test_the_switch_names_each_language_in_itself(client):
    page = client.get("/rules/", headers=GERMAN).text
    assert all(f">{name}</button>" in page for name in ("English", "Deutsch", "Français"))


def test_a_label_inside_a_sentence_keeps_its_capital_in_german(club, web):
    log(club, "Ada", "Ben")
    assert "Ranked by rating." in web.get("/c/crag/").text
    assert "Geordnet nach Wertung." in web.get("/c/crag/", headers=GERMAN).text


def test_a_sheet_is_stored_alike_whatever_its_importers_language(owner):
    sheet = b"Date,Winner,Player 2,Player 3,Variant\n2025-02-01,Ada,Guest,Ben,Four columns\n"
    stored = []
    for language in ("en-gb", "de"):
        club = make_club(language, owner)
        with translation.override(language):
            import_file(club, Source(BytesIO(sheet)), Choices(), owner, "old.csv")
        seats = club.plays.values_list("variant", "seats__player__name", "seats__player__is_guest")
        stored.append((set(seats), set(club.play_keys.values_list("key", flat=True))))
    assert stored[0] == stored[1]
    assert ("four-columns", "Guest", True) in stored[0][0]


def test_no_text_is_marked_inside_an_f_string():
    """Older xgettext does not look there, so it would stay English with every check passing."""
    marked = re.compile(r"""\{(_|n?p?gettext)\(['"]""")
    sources = Path(tracker.__file__).parent.rglob("*.py")
    assert [path.name for path in sources if marked.search(path.read_text("utf-8"))] == []


def test_a_plays_history_is_in_the_readers_words(club, owner, web):
    play = log(club, "Ada", "Ben")
    seats = [SeatDraft("Ada", winner=True), SeatDraft("", guest=True)]
    correct_play(play, PlayDraft(seats, played_on=date(2025, 2, 3), variant="jumping"), owner)
    page = web.get(play.get_absolute_url(), headers=FRENCH).text
    assert "Variante\xa0: Standard → Saute-mouton" in page
    assert "→ 03/02/2025" in page
    assert "Ajout\xa0: Invité" in page


def test_only_a_guest_with_a_name_is_tagged_as_one(club, web):
    guests = [{"name": name, "guest": "on"} for name in ("", "Gast 2", "Kim")]
    web.post("/c/crag/plays/new/", form_data({"name": "Ada", "winner": "on"}, *guests))
    assert web.get("/c/crag/plays/", headers=GERMAN).text.count('"tag">Gast<') == 1


def test_a_sheet_may_name_a_variant_as_any_language_shows_it():
    names = ["Quatre colonnes", "FÜNF SPALTEN", "Saute-mouton", "Zugzwang"]
    slugs = ["four-columns", "five-columns", "jumping", "forced-move"]
    assert list(map(find_variant, names)) == slugs


def test_a_nameless_guest_is_corrected_in_the_readers_language_and_stays_the_same(club, web):
    seats = [{"name": "Ada", "winner": "on"}, {"name": "", "guest": "on"}]
    web.post("/c/crag/plays/new/", form_data(*seats))
    play, guest = club.plays.get(), club.players.get(is_guest=True)
    address = f"{play.get_absolute_url()}edit/"
    assert 'value="Invité"' in web.get(address, headers=FRENCH).text
    seats[1] |= {"name": "Invité", "guest_id": guest.pk, "known": f"{guest.pk} Guest"}
    web.post(address, form_data(*seats, version=1, notes="Bien"), headers=FRENCH)
    assert club.plays.filter(notes="Bien", seats__player=guest).exists()
