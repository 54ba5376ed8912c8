"""Remember what was worked out from a club's plays, until the club next changes."""

import hashlib
from collections.abc import Callable
from typing import TypeVar, cast

from django.core.cache import cache
from django.db import connection
from django.utils.translation import get_language

from tracker.clubs.models import Club
from tracker.clubs.revisions import reread_revision
from tracker.storage.snapshots import snapshot

Value = TypeVar("Value")


def remembered(club: Club, question: object, work_out: Callable[[], Value]) -> Value:
    """Work an answer out once, and keep it until the club or the day changes.

    The answer must be the same for everyone who may see the club and reads one language. Each
    process has its own cache. That is safe, because the key holds the club's revision, which every
    request reads afresh.
    """
    digest = hashlib.sha256(ascii(question).encode()).hexdigest()
    if (value := cache.get(_key(club, digest))) is None:
        is_outermost = not connection.in_atomic_block
        with snapshot():  # or a change that came meanwhile would be in part of the answer
            if is_outermost:
                reread_revision(club)
            cache.set(_key(club, digest), value := work_out())
    return cast(Value, value)


def _key(club: Club, digest: str) -> str:
    return f"{club.pk}:{club.revision}:{club.today()}:{get_language()}:{digest}"
