"""Receivers that fail, workers that die, and a restore."""

import threading
from datetime import date, timedelta
from itertools import pairwise

import pytest
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.utils import timezone

from tests.factories import log, make_club
from tests.feeds.webhooks.receivers import Discord, Slack
from tests.processes import wait_for
from tracker.clubs.models import Club
from tracker.feeds.webhooks import attempts, couriers, managing
from tracker.feeds.webhooks.models import Delivery, State, Webhook
from tracker.work.worker import Worker


@pytest.fixture(autouse=True)
def _known_players(club):
    log(club, "Ada", "Ben", on=date(2020, 1, 1))


def stored(receiver):
    return Webhook.objects.get(pk=receiver.webhook.pk)


def test_failures_are_retried_for_three_days_and_then_the_owner_is_told(
    clock, club, connect, web, member, client
):
    receiver, waits = connect(), []
    receiver.answers = [500] * 99
    log(club, "Ada", "Ben")
    clock.deliver()
    while retry_at := stored(receiver).retry_at:
        waits.append((retry_at - timezone.now()).total_seconds())
        clock.time = retry_at
        clock.deliver()
    assert 4.9 < waits[0] <= 6
    assert all(later > earlier for earlier, later in pairwise(waits[:12]))
    assert 3 <= sum(waits) / 86400 < 3.25
    assert (stored(receiver).state, len(receiver.calls)) == (State.FAILED, len(waits) + 1)
    assert "nothing has reached it since 14 Mar 2025" in web.get("/c/crag/").text
    client.force_login(member)
    assert "See the webhook" not in client.get("/c/crag/").text

    receiver.answers.clear()
    log(club, "Ben", "Ada")
    clock.deliver()
    assert receiver.accepted == []
    web.post(f"/c/crag/webhooks/{receiver.webhook.pk}/resume/")
    clock.deliver()
    assert receiver.types == ["play.created"] * 2
    assert "See the webhook" not in web.get("/c/crag/").text


def test_a_server_that_was_off_for_days_does_not_give_up(clock, club, connect):
    (receiver := connect()).answers = [500, 500]
    log(club, "Ada", "Ben")
    for _try in range(3):
        clock.deliver()
        clock.skip(days=7)
    assert (len(receiver.accepted), stored(receiver).failures) == (1, 0)


@pytest.mark.parametrize(("asked", "waited"), [("600", 600), ("1e99", 86400)])
def test_retry_after_is_heeded(clock, club, connect, asked, waited):
    (receiver := connect()).answers = [(429, {"Retry-After": asked}, b"")]
    log(club, "Ada", "Ben")
    clock.deliver()
    clock.skip(seconds=waited - 1)
    log(club, "Ada", "Ben")  # which is no reason to try sooner
    clock.deliver()
    assert len(receiver.calls) == 1
    clock.skip(seconds=1)
    clock.deliver()
    assert len(receiver.accepted) == 2


def test_a_receiver_that_says_it_is_gone_is_switched_off_at_once(clock, club, connect):
    site, chat, mistyped = connect(), connect(Discord), connect()
    site.answers, chat.answers, mistyped.answers = [410], [404], [404]
    log(club, "Ada", "Ben")
    clock.deliver()
    assert [one.state for one in club.webhooks.all()] == ["gone", "gone", "active"]
    for action in (managing.resume, managing.ask_for_test):
        action(site.webhook)
        with pytest.raises(ValidationError, match="Discord has deleted"):
            action(chat.webhook)
    clock.deliver()
    assert (site.types, len(chat.calls)) == (["webhook.test", "play.created"], 1)


def test_a_post_that_a_chat_rejects_does_not_block_the_rest(clock, club, connect):
    (chat := connect(Discord)).answers = [400] * 3
    log(club, "Ada", "Ben")
    log(club, "Ben", "Ada")
    for _try in range(4):
        clock.deliver()
        clock.skip(minutes=1)
    assert [post[:10] for post in chat.accepted] == ["🎲 Ben beat"]


def test_a_test_goes_first_is_tried_once_and_ends_the_wait_if_it_arrives(clock, club, connect):
    (receiver := connect()).answers = [(503, {"Retry-After": "600"}, b""), 500]
    log(club, "Ada", "Ben")
    clock.deliver()
    for _test in range(2):
        managing.ask_for_test(receiver.webhook)
        managing.ask_for_test(receiver.webhook)
        clock.deliver()
    assert (len(receiver.calls), receiver.types) == (4, ["webhook.test", "play.created"])


def test_a_lease_keeps_others_off_until_it_lapses(clock, club, connect):
    receiver = connect()
    log(club, "Ada", "Ben")
    log(club, "Ben", "Ada")
    stalled = attempts.take(receiver.webhook.pk)
    stalled.send()
    clock.deliver()
    assert len(receiver.calls) == 1
    clock.time += attempts.LEASE
    clock.deliver()
    stalled.record()  # too late, so it must not put the cursor back
    clock.deliver()
    assert [event["data"]["number"] for event in receiver.accepted] == [4, 4, 5]


def test_a_webhook_that_is_removed_on_the_way_leaves_nothing(clock, club, connect):
    receiver = connect()
    log(club, "Ada", "Ben")
    attempt = attempts.take(receiver.webhook.pk)
    managing.remove(receiver.webhook)
    attempt.send()
    attempt.record()
    assert not Delivery.objects.exists()


def test_a_deleted_club_sends_nothing_and_leaves_nothing(clock, club, connect):
    receiver = connect()
    log(club, "Ada", "Ben")
    clock.deliver()
    log(club, "Ada", "Ben")
    Club.objects.update(deleted_at=timezone.now())
    clock.deliver()
    Club.with_deleted.update(deleted_at=None)
    club.delete()
    assert (len(receiver.calls), Webhook.objects.count(), Delivery.objects.count()) == (1, 0, 0)


def test_only_recent_deliveries_are_kept(clock, club, connect, monkeypatch):
    monkeypatch.setattr(attempts, "DELIVERIES_KEPT", 2)
    (receiver := connect()).answers = [200, 201, 202]
    log(club, "Cy", "Dee")
    clock.deliver()
    assert [one.status for one in receiver.webhook.deliveries.all()] == [202, 201]


def test_the_worker_is_behind_only_on_what_it_could_send(clock, club, connect):
    (receiver := connect()).answers = [500]
    assert couriers.waiting_since() is None
    log(club, "Ada", "Ben")
    clock.skip(hours=1)
    assert timezone.now() - couriers.waiting_since() > timedelta(minutes=59)
    clock.deliver()
    assert (couriers.waiting_since(), len(receiver.calls)) == (None, 1)


@pytest.mark.django_db(transaction=True)
def test_silent_receivers_delay_no_other_and_a_retry_wakes_the_worker(club, connect, settings):
    settings.DAILY_BACKUPS = 0
    silent, others = connect(), [make_club(f"other-{number}") for number in range(2)]
    silent.answers = [silent.silence] * 21
    for other in others:
        for _webhook in range(10):
            managing.add_webhook(other, silent.url, "json")
        log(other, "Ada", "Ben")
    (healthy := connect()).answers = [(503, {"Retry-After": "1"}, b"")]
    log(club, "Ada", "Ben")
    worker = threading.Thread(target=Worker().work, args=[stopping := threading.Event()])
    worker.start()
    try:
        wait_for(lambda: healthy.accepted and len(silent.calls) == 21)
        assert not Delivery.objects.exclude(webhook=healthy.webhook).exists()
    finally:
        stopping.set()
        worker.join()
        silent.closing.set()
        wait_for(lambda: not couriers.HEALTHY.couriers and not couriers.FAILING.couriers)


@pytest.mark.django_db(transaction=True)
def test_a_restored_copy_is_paused_then_says_so_and_sends_no_history(
    clock, club, connect, web, owner, tmp_path
):
    site, chat = connect(), connect(Slack)
    log(club, "Ada", "Ben")
    call_command("backup", tmp_path / "saved.topout")
    clock.skip(days=1)
    clock.deliver()
    assert (len(site.accepted), len(chat.accepted)) == (1, 2)
    call_command("restore", tmp_path / "saved.topout", "--force")
    log(club, "Ben", "Ada", on=club.today())
    clock.deliver()
    assert (len(site.calls), len(chat.calls)) == (1, 2)
    web.force_login(owner)
    assert "2 webhooks are paused" in web.get("/c/crag/").text
    managing.resume(site.webhook)
    managing.resume(chat.webhook)
    clock.deliver()
    assert site.types[1:] == ["club.restored", "play.created"]
    assert [post[:19] for post in chat.accepted[2:]] == [
        "💾 Crag was restored",
        "🎲 Ben beat Ada · Be",
    ]
