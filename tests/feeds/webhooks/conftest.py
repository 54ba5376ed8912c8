from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from tests.feeds.webhooks.fence import LOOPBACK, Fence
from tests.feeds.webhooks.receivers import Receiver
from tracker.feeds.webhooks import attempts, managing, transport
from tracker.feeds.webhooks.models import Webhook


@pytest.fixture(autouse=True)
def fence(monkeypatch):
    monkeypatch.setattr(transport, "socket", fence := Fence())
    return fence


@pytest.fixture
def start(fence, settings):
    """Starts a receiver, and lists it in TOPOUT_WEBHOOK_HOSTS."""
    started = []

    def start_one(kind=Receiver, *, listed=True, **options):
        started.append(receiver := kind(**options))
        fence.ports.add(receiver.port)
        if listed:
            settings.WEBHOOK_HOSTS |= {(LOOPBACK, receiver.port)}
        return receiver

    yield start_one
    for receiver in started:
        receiver.close()
    assert [fault for receiver in started for fault in receiver.faults] == []


@pytest.fixture
def connect(club, start):
    """Starts a receiver, whose `webhook` is one of the club's."""

    def connect_one(kind=Receiver, to=club):
        receiver = start(kind)
        receiver.webhook = managing.add_webhook(to, receiver.url, receiver.kind)
        receiver.secret = receiver.webhook.secret
        return receiver

    return connect_one


class Clock:
    """Django's time, which the test moves. It begins on the evening of the factories' day."""

    def __init__(self):
        self.time = datetime(2025, 3, 14, 21, tzinfo=UTC)

    def now(self, zone=UTC):
        self.time += timedelta(microseconds=1)
        return self.time

    def skip(self, **span):
        self.time += timedelta(**span)

    def deliver(self):
        """What the couriers do, on this thread."""
        for pk in Webhook.objects.values_list("pk", flat=True):
            while attempt := attempts.take(pk):
                attempt.send()
                self.skip(seconds=attempt.record())


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()

    class Stopped(datetime):
        now = staticmethod(lambda tz: clock.now())

    monkeypatch.setattr(timezone, "datetime", Stopped)
    return clock
