"""What a `json` webhook is sent. The receiver checks each signature with `standardwebhooks`."""

from io import BytesIO

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from tests.factories import draft, log, make_club, make_season, player
from tracker.exchange.importing.report import Choices
from tracker.exchange.importing.running import import_file
from tracker.exchange.reading import Source
from tracker.feeds.webhooks import events
from tracker.plays import players, recording
from tracker.plays.drafts import SeatDraft
from tracker.plays.models import Change
from tracker.rankings.seasons import delete_season
from tracker.tournaments.models import Tournament
from tracker.tournaments.organising import create_tournament
from tracker.work import jobs

pytestmark = pytest.mark.usefixtures("clock")
CHANGES = "/api/v1/clubs/crag/changes/"


def import_plays(club, count, day="2025-02-01"):
    sheet = "Date,Winner,Players\n" + f"{day},Ada,Ben\n" * count
    return import_file(club, Source(BytesIO(sheet.encode())), Choices(), None, "old.csv")


def test_every_change_arrives_in_order_as_the_feed_shows_it_to_strangers(
    club, owner, client, connect, clock
):
    receiver = connect()
    play = log(club, Ada=[6, 7, 8], Ben=1, location="Attic", notes="Hush", by=owner)
    recording.correct_play(play, draft("Ben", "Ada", notes="Hush"), owner)
    recording.delete_play(play, owner)
    recording.restore_play(play, owner)
    delete_season(make_season(club), owner)
    clock.deliver()
    assert receiver.types == [
        *("player.created", "player.created"),
        *("play.created", "play.updated", "play.deleted", "play.restored"),
        *("season.created", "season.deleted"),
    ]
    club.is_public = True
    club.save()
    assert [one["data"] for one in receiver.accepted] == client.get(CHANGES).json()["results"]
    assert receiver.accepted[2]["data"]["id"] == play.pk
    assert len({call.headers["webhook-id"] for call in receiver.calls}) == 8
    assert not [call for call in receiver.calls if b"Hush" in call.body or b"olive" in call.body]


def test_history_a_rolled_back_write_and_another_club_send_nothing(club, connect, clock):
    log(club, "Ada", "Ben")
    receiver = connect()
    with transaction.atomic():
        log(club, "Ada", "Ben")
        transaction.set_rollback(True)
    log(make_club("other"), "Ada", "Ben")
    clock.deliver()
    assert receiver.calls == []


def test_a_retry_has_the_same_id_and_no_name_that_was_anonymised_meanwhile(
    club, owner, connect, clock
):
    receiver = connect()
    receiver.answers = [500]
    log(club, "Ada", "Ben")
    clock.deliver()
    players.anonymise_player(player(club, "Ada"), owner)
    clock.skip(seconds=10)
    clock.deliver()
    failed, *later = receiver.calls
    assert failed.headers["webhook-id"] == later[0].headers["webhook-id"]
    assert b"Ada" in failed.body
    assert [b"Ada" in call.body for call in later] == [False] * 4


def test_a_large_import_is_one_event_that_says_where_to_read(club, api, connect, clock):
    log(club, "Cy", "Dee")
    receiver = connect()
    import_plays(club, events.MOST_FROM_ONE_WRITE + 1)
    clock.deliver()
    log(club, "Ada", "Ben")
    clock.deliver()
    assert receiver.types == ["changes.available", "play.created"]
    since = receiver.accepted[0]["data"]["since"]
    feed = api.get(CHANGES, {"since": since, "page_size": 500}).json()["results"]
    assert len(feed) == 2 + 101 + 1


@pytest.mark.parametrize(("plays", "calls"), [(4, 4), (5, 1)])
def test_single_plays_that_waited_are_sent_singly_up_to_a_limit(
    club, connect, clock, monkeypatch, plays, calls
):
    monkeypatch.setattr(events, "MOST_FROM_ONE_WRITE", 2)
    monkeypatch.setattr(events, "MOST_WAITING", 4)
    log(club, "Ada", "Ben")
    receiver = connect()
    for _play in range(plays):
        log(club, "Ada", "Ben")
    clock.deliver()
    assert len(receiver.accepted) == calls


def test_tournaments_are_carried_too(club, connect, clock):
    log(club, "Ada", "Ben")
    receiver, cup = connect(), Tournament(club=club, name="Cup", format="knockout")
    create_tournament(cup, [SeatDraft("Ada"), SeatDraft("Ben")], None)
    clock.deliver()
    assert receiver.types == ["tournament.created"]
    assert receiver.accepted[0]["data"]["content"]["name"] == "Cup"


def test_a_kind_that_strangers_may_not_see_is_passed_over(club, connect, clock):
    receiver = connect()
    Change.objects.create(club=club, number=1, kind="later", object_id=1, content={"id": 1})
    clock.deliver()
    receiver.webhook.refresh_from_db()
    assert (receiver.calls, receiver.webhook.position) == ([], 1)


def test_a_play_wakes_the_worker_and_costs_a_club_without_webhooks_one_query(
    club, connect, django_capture_on_commit_callbacks
):
    with CaptureQueriesContext(connection) as queries:
        log(club, "Ada", "Ben")
    assert sum("webhook" in query["sql"] or "django_q" in query["sql"] for query in queries) == 1
    connect()
    with django_capture_on_commit_callbacks(execute=True):
        log(club, "Ada", "Ben")
    assert jobs.take() == ["webhooks"]
