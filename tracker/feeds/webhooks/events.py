"""What a `json` webhook is sent, signed as Standard Webhooks says."""

import base64
import hmac
import json
import secrets
import time
from datetime import UTC, datetime
from typing import Any

from django.db.models import Count, QuerySet

from tracker.exchange.models import digest
from tracker.feeds.changes import cursor_after, show_to_strangers
from tracker.feeds.webhooks.models import Webhook
from tracker.feeds.webhooks.steps import RESTORED, TEST, TOO_MANY, Message, Step, last_change
from tracker.plays.models import Change
from tracker.plays.privacy import PUBLIC

SECRET_PREFIX = "whsec_"
MOST_FROM_ONE_WRITE = 100
MOST_WAITING = 1000


def new_secret() -> str:
    return SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def next_step(webhook: Webhook) -> Step:
    club = webhook.club
    if webhook.test_asked_at:
        return Step(_event(webhook, TEST, webhook.test_asked_at, {"club": club.slug}))
    if webhook.restored_at:
        event = _event(webhook, RESTORED, webhook.restored_at, {"club": club.slug})
        return Step(event, {"restored_at": None})
    last = last_change(club)
    unsent = club.changes.filter(number__gt=webhook.position).order_by("number")
    if _are_too_many(unsent, last - webhook.position):
        data = {"club": club.slug, "since": cursor_after(club, webhook.position)}
        event = _event(webhook, TOO_MANY, unsent.get(number=last).at, data, last)
        return Step(event, {"position": last})
    if change := unsent.filter(kind__in=PUBLIC).first():
        return Step(_change_event(webhook, change), {"position": change.number})
    return Step(progress={"position": last})


def _are_too_many(unsent: QuerySet[Change], count: int) -> bool:
    """What was logged in one go, as by an import or a merge, has one time."""
    if count <= MOST_FROM_ONE_WRITE:
        return False
    writes = unsent.order_by().values("at").annotate(size=Count("*"))
    return count > MOST_WAITING or writes.filter(size__gt=MOST_FROM_ONE_WRITE).exists()


def _change_event(webhook: Webhook, change: Change) -> Message:
    """Made afresh for each attempt, so a name that was anonymised meanwhile is never sent."""
    show_to_strangers([change])
    data = {
        "number": change.number,
        "kind": change.kind,
        "id": change.object_id,
        "action": change.action,
        "at": _timestamp(change.at),
        "user": None,
        "content": change.content,
    }
    return _event(webhook, f"{change.kind}.{change.action}", change.at, data, change.number)


def _event(
    webhook: Webhook, name: str, at: datetime, data: dict[str, Any], number: int = 0
) -> Message:
    """Its id is the same on each retry. With the time in it, a restore cannot bring one back."""
    body = json.dumps({"type": name, "timestamp": _timestamp(at), "data": data}).encode()
    event_id = "msg_" + digest(f"{webhook.pk} {name} {number} {_timestamp(at)}")
    now = int(time.time())
    key = base64.b64decode(webhook.secret.removeprefix(SECRET_PREFIX))
    signature = hmac.digest(key, f"{event_id}.{now}.".encode() + body, "sha256")
    headers = {
        "webhook-id": event_id,
        "webhook-timestamp": str(now),
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }
    return Message(name, webhook.url, body, headers)


def _timestamp(at: datetime) -> str:
    return at.astimezone(UTC).isoformat().replace("+00:00", "Z")
