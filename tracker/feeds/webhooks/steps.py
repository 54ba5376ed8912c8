"""What a webhook does next."""

from dataclasses import dataclass, field
from typing import Any

from django.db.models import Max

from tracker.clubs.models import Club

TEST = "webhook.test"
RESTORED = "club.restored"
TOO_MANY = "changes.available"


@dataclass(frozen=True)
class Message:
    type: str
    url: str = field(repr=False)
    body: bytes
    headers: dict[str, str] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class Step:
    message: Message | None = None
    progress: dict[str, Any] = field(default_factory=dict)
    """The webhook's new values, once the message, if any, has arrived."""


def last_change(club: Club) -> int:
    return club.changes.aggregate(last=Max("number"))["last"] or 0
