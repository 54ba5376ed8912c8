"""What an attempt's outcome means for its webhook: go on, try again later, or switch off."""

import random
from datetime import datetime, timedelta
from http import HTTPStatus
from typing import Any

from tracker.feeds.webhooks.models import Delivery, Service, State, Webhook
from tracker.feeds.webhooks.steps import TEST, Step

FIRST_WAIT = 5.0
LONGEST_WAIT = 4 * 3600
LONGEST_ASKED_WAIT = 24 * 3600
JITTER = 0.2
PATIENCE = timedelta(days=3)
FEWEST_TRIES = 10
"""So that a server which was itself off for days does not give up at its second try."""
FEW_FAILURES = 3

HEALTHY: dict[str, Any] = {"failures": 0, "failing_since": None, "retry_at": None}


def consequences(
    webhook: Webhook, step: Step, delivery: Delivery, retry_after: float, now: datetime
) -> dict[str, Any]:
    """The webhook's new values."""
    if _is_gone(webhook, delivery.status):
        return {"state": State.GONE, "retry_at": None}
    if delivery.type == TEST:  # tried once; if it arrives, what is waiting need wait no longer
        return HEALTHY if delivery.succeeded and webhook.state == State.ACTIVE else {}
    if delivery.succeeded:
        return step.progress | HEALTHY
    failures, since = webhook.failures + 1, webhook.failing_since or now
    failing: dict[str, Any] = {"failures": failures, "failing_since": since}
    if now - since >= PATIENCE and failures >= FEWEST_TRIES:
        return failing | {"state": State.FAILED, "retry_at": None}
    if webhook.is_chat and delivery.status == HTTPStatus.BAD_REQUEST and failures >= FEW_FAILURES:
        failing |= step.progress  # a post that the chat's filter rejects must not block the rest
    return failing | {"retry_at": now + timedelta(seconds=_wait(failures, retry_after))}


def _is_gone(webhook: Webhook, status: int | None) -> bool:
    is_deleted = webhook.kind == Service.DISCORD and status == HTTPStatus.NOT_FOUND
    return is_deleted or status == HTTPStatus.GONE


def _wait(failures: int, asked: float) -> float:
    asked = min(asked, LONGEST_ASKED_WAIT)
    if asked and failures <= FEW_FAILURES:
        return asked
    backoff = min(FIRST_WAIT * 2.0 ** min(failures - 1, 30), LONGEST_WAIT)
    return max(asked, backoff * random.uniform(1, 1 + JITTER))
