"""Remember what was worked out from a club's plays, until the club next changes."""

import hashlib
from collections.abc import Callable
from typing import TypeVar, cast

from django.core.cache import cache

from tracker.clubs.models import Club
from tracker.storage.snapshots import snapshot

Value = TypeVar("Value")


def remembered(club: Club, question: object, work_out: Callable[[], Value]) -> Value:
    """Work an answer out once, and keep it until the club or the day changes.

    The answer must be the same for everyone who may see the club. Each process has its own cache.
    That is safe, because the key holds the club's revision, which every request reads afresh.
    """
    digest = hashlib.sha256(ascii(question).encode()).hexdigest()
    key = f"{club.pk}:{club.revision}:{club.today()}:{digest}"
    if (value := cache.get(key)) is None:
        with snapshot():  # or a change that came meanwhile would be in part of the answer
            cache.set(key, value := work_out())
    return cast(Value, value)
