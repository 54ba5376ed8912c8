"""The frame around every write to a club: one transaction, one writer, every change logged."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max
from django.dispatch import Signal
from django.utils import timezone

from tracker.clubs.membership import lock_club
from tracker.clubs.models import Club
from tracker.clubs.revisions import renew_revision
from tracker.plays.models import Action, Change, Kind, Moment
from tracker.storage.bulk import insert_rows

history_changed = Signal()
"""Sent inside the writer's transaction, with `club` and `since`, the earliest changed moment."""

play_restored = Signal()
"""Sent inside the writer's transaction, with the `play` that someone has brought back."""


class StaleVersion(ValidationError):
    """Someone else changed the thing since the caller read it."""

    def __init__(self, message: str, code: str = "stale_version", params: Any = None) -> None:
        super().__init__(message, code, params)


class Writer:
    def __init__(self, club: Club, user: User | None) -> None:
        self.club = club
        self.user = user
        self.has_written = False
        self.earliest: Moment | None = None

    def log(self, kind: Kind, action: Action, contents: Iterable[dict[str, Any]]) -> None:
        last = self.club.changes.aggregate(last=Max("number"))["last"] or 0
        now, user_id = timezone.now(), self.user.pk if self.user else None
        rows = [
            (self.club.pk, number, kind.value, content["id"], action.value, user_id, now, content)
            for number, content in enumerate(contents, start=last + 1)
        ]
        names = ["club", "number", "kind", "object_id", "action", "user", "at", "content"]
        insert_rows(Change, names, rows)
        self.has_written |= bool(rows)

    def touch(self, moment: Moment) -> None:
        """Note that results differ from this moment on."""
        self.earliest = min(moment, self.earliest or moment)
        self.has_written = True


@contextmanager
def writing(club: Club, user: User | None) -> Iterator[Writer]:
    with transaction.atomic():
        lock_club(club)
        writer = Writer(club, user)
        yield writer
        if writer.earliest:
            history_changed.send(Writer, club=club, since=writer.earliest)
        if writer.has_written:
            renew_revision(club)
