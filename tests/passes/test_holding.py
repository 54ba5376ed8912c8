"""Opening a link, and what its holder can and cannot do."""

import logging
from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.db.models import F
from django.test import Client

from tests.clubs.holders import expire, holding, holding_slip, opening
from tests.factories import draft, form_data, log, make_club, places, start_live
from tracker.clubs import link_limits
from tracker.clubs.access import Access
from tracker.clubs.access_links import issue_link, revoke
from tracker.clubs.authors import Holder
from tracker.environment import RateLimit
from tracker.live.models import LiveGame
from tracker.once.models import Receipt
from tracker.plays import recording
from tracker.plays.drafts import PlayDraft
from tracker.plays.rights import may_write
from tracker.security.logs import RedactingFormatter
from tracker.web import keyring

pytestmark = pytest.mark.either_database

HOME, NEW = "/c/crag/", "/c/crag/plays/new/"
ADA_WINS = [{"name": "Ada", "columns_claimed": 3}, {"name": "Ben", "columns_claimed": 1}]
BEN_WINS = [{"name": "Ada", "columns_claimed": 0}, {"name": "Ben", "columns_claimed": 3}]


def access_of(phone, club):
    request = phone.get("/healthz").wsgi_request
    return Access(club, request.user, keyring=keyring.read(request))


def outbox_of(phone, club):
    tag = access_of(phone, club).browser_tag

    def send(key, data, replaces="", url=NEW, by=phone):
        headers = {"Topout-Account": tag, "Topout-Replaces": replaces, "Idempotency-Key": key}
        return by.post(url, data, headers=headers)

    return send


def logged(phone, club, **fields):
    assert phone.post(NEW, form_data(*ADA_WINS, rematch="", **fields)).status_code == 302
    return club.plays.latest("pk")


def edit(play):
    return f"{play.get_absolute_url()}edit/"


def test_a_robot_that_opens_a_link_changes_and_uses_up_nothing(club, django_assert_num_queries):
    issued = issue_link(club, None, "log")
    with django_assert_num_queries(1):
        reply = Client().get(issued.path)
    assert (reply.url, reply["X-Robots-Tag"]) == (HOME, "noindex, nofollow")
    prefetched = Client().get(issued.path, headers={"Sec-Purpose": "prefetch"})
    assert (prefetched.status_code, dict(prefetched.cookies)) == (412, {})
    page = opening(issued).get(HOME)
    assert "You can log plays here until" in page.text
    assert "noindex" in page["X-Robots-Tag"]
    assert "og:title" not in page.text


def test_the_key_is_in_no_table_page_export_or_log(club, web):
    issued = issue_link(club, None, "log", "Class 7b")
    phone, key = opening(issued), issued.path.split("/")[-2]
    play = logged(phone, club)
    record = logging.LogRecord("", 40, "", 0, f"Internal Server Error: {issued.path}", (), None)
    assert key not in RedactingFormatter().format(record) + str(club.access_links.values())
    for address in (HOME, NEW, play.get_absolute_url(), "/", "/api/v1/clubs/crag/changes/"):
        text = phone.get(address).text
        assert key not in text
        assert "Class 7b" not in text
    export = web.get("/api/v1/clubs/crag/export/").getvalue().decode()
    assert "Ada" in export
    assert not [word for word in (key, issued.link.digest, "Class 7b") if word in export]


def test_a_viewer_gets_what_a_stranger_would_if_the_club_were_public(club, owner):
    play = log(club, "Ada", "Ben", location="Attic", notes="Hush", by=owner)
    address = f"/api/v1/clubs/crag/plays/{play.pk}/"
    seen = holding(club, "view").get(address).json()
    club.is_public = True
    club.save()
    assert seen == Client().get(address).json()


def test_a_link_opens_no_other_club(club):
    make_club("other")
    assert holding(club).get("/c/other/").status_code == 404


@pytest.mark.parametrize("end", [expire, revoke])
def test_an_ended_link_says_so_and_nothing_of_the_club(club, end):
    issued = issue_link(club, None, "log")
    phone = opening(issued)
    end(issued.link)
    for reply, status in [(phone.get(HOME), 404), (Client().get(issued.path), 410)]:
        assert reply.status_code == status
        assert "This link has ended" in reply.text
        assert club.name not in reply.text


def test_a_write_that_waited_for_the_lock_is_refused_once_its_link_is_revoked(club):
    phone = holding(club)
    holder = Holder(phone.link, access_of(phone, club).keyring.browser)
    revoke(phone.link)
    with pytest.raises(PermissionDenied):
        recording.record_play(club, draft("Ada", "Ben"), holder)


def test_rights_add_up_and_a_slip_settles_its_own_table_only(club, web):
    def tables(phone):
        access = access_of(phone, club)
        by_draft = [n for n in (None, 1, 2, 3) if may_write(access, PlayDraft([], table=n))]
        assert by_draft == [n for n in (None, 1, 2, 3) if may_write(access, LiveGame(table=n))]
        return by_draft

    phone = holding_slip(club, 2, holding_slip(club, 1, holding(club, "view")))
    assert tables(phone) == [1, 2]
    assert phone.post(NEW, form_data(*ADA_WINS)).status_code == 403
    assert tables(holding(club, "view", holding(club, "log", phone))) == [None, 1, 2, 3]
    assert tables(holding_slip(club, 1, holding(club, "view", web))) == [None, 1, 2, 3]
    assert logged(web, club).pk == club.changes.get(kind="play", link=None).object_id


def test_a_full_keyring_keeps_the_link_for_the_whole_club(club, monkeypatch):
    monkeypatch.setattr(keyring, "MOST_KEYS", 3)
    phone = holding_slip(club, 1, holding_slip(club, 2, holding(club)))
    assert access_of(holding(club, "view", phone), club).can_log


def test_history_names_the_link(club, web, api):
    phone = holding(club, label="Class 7b")
    play = logged(phone, club)
    assert "Link “Class 7b”" in web.get(play.get_absolute_url()).text
    (step,) = api.get(f"/api/v1/clubs/crag/plays/{play.pk}/history/").json()["results"]
    assert (step["user"], step["link"], step["link_label"]) == (None, phone.link.pk, "Class 7b")


def test_only_the_same_browser_corrects_a_play_and_only_that_day(club):
    issued = issue_link(club, None, "log")
    mine, neighbour = opening(issued), opening(issued)
    play, correction = logged(mine, club), form_data(*BEN_WINS, version=1)
    assert edit(play) in mine.get(play.get_absolute_url()).text
    assert edit(play) not in neighbour.get(play.get_absolute_url()).text
    assert neighbour.post(edit(play), correction).status_code == 403
    assert mine.post(edit(play), correction).status_code == 302
    assert mine.post(f"{play.get_absolute_url()}delete/").url.startswith("/login/")
    club.changes.update(at=F("at") - timedelta(days=1))
    assert mine.post(edit(play), form_data(*ADA_WINS, version=2)).status_code == 403
    assert places(club.plays.get()) == {"Ben": 1, "Ada": 2}


def test_a_logger_sees_their_own_notes_and_can_neither_see_nor_erase_a_members(club, owner):
    phone = holding(club)
    play = logged(phone, club, notes="Mine", location="Room 4")
    assert "Mine" in phone.get(play.get_absolute_url()).text
    assert "Room 4" not in holding(club).get(f"{NEW}?after={play.pk}").text
    recording.correct_play(play, draft(Ada=3, Ben=1, notes="Hush", location="Room 4"), owner)
    stale = form_data(*BEN_WINS, notes="Mine", version=1)
    replies = [
        phone.get(play.get_absolute_url()),
        phone.get(edit(play)),
        phone.post(edit(play), stale),
        outbox_of(phone, club)("a", stale, url=edit(play)),
    ]
    assert [reply.status_code for reply in replies] == [200, 200, 200, 422]
    assert not [one for one in replies if "Hush" in one.text or "olive" in one.text]
    phone.post(edit(play), form_data(*BEN_WINS, location="Room 5", version=2))
    assert club.plays.values_list("notes", "location", "version").get() == ("Hush", "Room 5", 3)


def test_two_browsers_with_one_key_log_two_plays(club):
    issued = issue_link(club, None, "log")
    for phone in (opening(issued), opening(issued)):
        send = outbox_of(phone, club)
        assert send("a", form_data(*ADA_WINS, submission="one", rematch="")).status_code == 200
    assert club.plays.count() == 2
    assert send("b", form_data(*ADA_WINS), by=opening(issued)).status_code == 401


@pytest.mark.parametrize("public", [False, True])
@pytest.mark.parametrize("first_try", ["lost", "arrived", "arrived a month ago"])
def test_a_waiting_play_outlives_its_link_and_is_stored_once(club, public, first_try):
    club.is_public = public
    club.save()
    phone, play = holding(club), form_data(*ADA_WINS, submission="one")
    send = outbox_of(phone, club)
    if first_try != "lost":
        send("a", play)
    if first_try == "arrived a month ago":
        Receipt.objects.all().delete()
    revoke(phone.link)
    assert send("a", play).status_code == (200 if first_try == "arrived" else 401)
    holding(club, "log", phone)
    assert send("a", play).status_code == send("a", play).status_code == 200
    assert club.plays.count() == 1


def test_a_waiting_play_is_sent_after_logging_in_instead(club, owner):
    phone = holding(club)
    send = outbox_of(phone, club)
    expire(phone.link)
    phone.force_login(owner)
    assert send("a", form_data(*ADA_WINS)).status_code == 200
    assert club.changes.get(kind="play").user == owner


def test_without_scripts_a_form_comes_back_under_a_new_link(club):
    phone = holding(club)
    expire(phone.link)
    assert "This link has ended" in phone.post(NEW, form_data(*ADA_WINS, notes="Close")).text
    assert "Close" in holding(club, "log", phone).get(NEW).text


def test_the_offline_copy_lasts_as_long_as_a_link_to_log(club):
    def kept(phone):
        return phone.get("/offline/inventory/?club=crag").json()["clubs"]

    phone = holding(club)
    assert (kept(phone), kept(holding(club, "view"))) == (["crag"], [])
    revoke(phone.link)
    assert kept(phone) == []


def test_loggers_score_live_together_but_undo_only_their_own_win(club):
    game, first, second = start_live(club, "claims"), holding(club), holding(club)
    tap = f"{game.get_absolute_url()}tap/"
    second.post(tap, {"type": "claim", "seat": 0, "columns": "6", "version": 1})
    first.post(tap, {"type": "claim", "seat": 0, "columns": "7 8", "version": 2})
    assert [event.link for event in game.events.all()] == [second.link, first.link]
    second.post(tap, {"type": "undo", "version": 3})
    assert club.plays.count() == 1
    first.post(tap, {"type": "undo", "version": 3})
    assert club.plays.count() == 0


@pytest.mark.parametrize("limit", ["WRITES_BY_BROWSER", "WRITES_BY_LINK", "ADDITIONS_BY_LINK"])
def test_a_flood_of_plays_is_told_to_wait(club, monkeypatch, limit):
    monkeypatch.setattr(link_limits, limit, RateLimit(1, 60))
    send = outbox_of(holding(club), club)
    first, second = (send(key, form_data(*ADA_WINS)) for key in "ab")
    assert (first.status_code, second.status_code, club.plays.count()) == (200, 429, 1)
    assert int(second["Retry-After"]) > 0


def test_a_flood_of_openings_is_told_to_wait(db, monkeypatch):
    monkeypatch.setattr(link_limits, "OPENINGS_BY_ADDRESS", RateLimit(1, 60))
    client = Client(REMOTE_ADDR="192.0.2.16")
    assert [client.get("/pass/x/").status_code for _ in range(2)] == [404, 429]
