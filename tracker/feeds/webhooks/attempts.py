"""One step of one webhook: take it, send its message, and record how that went.

Nothing is locked while the message is on its way. A lease keeps other workers off, and lapses if
this one is killed; the message is then sent again.
"""

import time
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from tracker.feeds.webhooks import chats, events, retries, transport
from tracker.feeds.webhooks.models import Delivery, Webhook
from tracker.feeds.webhooks.steps import TEST, Message, Step
from tracker.storage.snapshots import snapshot

LEASE = timedelta(seconds=transport.SECONDS + 5)
REST = timedelta(seconds=1)
"""After a chat's post, as Slack asks, and after a test."""
DELIVERIES_KEPT = 50


@dataclass
class Attempt:
    webhook: Webhook
    step: Step
    message: Message

    def send(self) -> bool:
        """Returns whether it arrived. Uses no database."""
        began, clock = timezone.now(), time.monotonic()
        reply = transport.post(self.message.url, self.message.headers, self.message.body)
        self._retry_after = reply.retry_after
        self._delivery = Delivery(
            webhook=self.webhook,
            type=self.message.type,
            at=began,
            status=reply.status,
            fault=reply.fault,
            duration_ms=round(1000 * (time.monotonic() - clock)),
        )
        return self._delivery.succeeded

    @transaction.atomic
    def record(self) -> float:
        """Returns the seconds for which the webhook now rests."""
        webhook, delivery, now = self.webhook, self._delivery, timezone.now()
        values = retries.consequences(webhook, self.step, delivery, self._retry_after, now)
        rest = REST if webhook.is_chat or delivery.type == TEST else timedelta()
        if delivery.type == TEST:
            values["test_asked_at"] = None
        if _update_unless_taken(webhook, values | {"busy_until": now + rest}):
            delivery.save()
            older = webhook.deliveries.values_list("pk", flat=True)[DELIVERIES_KEPT:]
            Delivery.objects.filter(pk__in=list(older)).delete()
        return rest.total_seconds()


def take(pk: int) -> Attempt | None:
    """Lease the webhook for its next message, passing over whatever needs none."""
    while found := _next_step(pk, timezone.now()):
        webhook, step = found
        with transaction.atomic():  # first, so that waiting for SQLite uses up none of the lease
            now = timezone.now()
            passed = {"busy_until": now, "retry_at": None} | step.progress
            leased = {"busy_until": now + LEASE}
            if not _update_unless_taken(webhook, leased if step.message else passed):
                break
        if step.message:
            return Attempt(webhook, step, step.message)
    return None


@snapshot()
def _next_step(pk: int, now: datetime) -> tuple[Webhook, Step] | None:
    if webhook := Webhook.objects.due(now).select_related("club").filter(pk=pk).first():
        return webhook, (chats if webhook.is_chat else events).next_step(webhook)
    return None


def _update_unless_taken(webhook: Webhook, values: dict[str, Any]) -> bool:
    """False if another worker, a restore or a deletion has come between."""
    unchanged = Webhook.objects.filter(pk=webhook.pk, busy_until=webhook.busy_until)
    webhook.busy_until = values["busy_until"]
    return bool(unchanged.update(**values))
