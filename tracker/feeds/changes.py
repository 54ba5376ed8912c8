"""The change log as a feed that a copy of the club can follow."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import OuterRef, Subquery
from django.utils.translation import gettext as _

from tracker.clubs.access import Access
from tracker.clubs.models import Club
from tracker.exchange.models import digest
from tracker.plays.contents import completed
from tracker.plays.models import Action, Change, Kind
from tracker.plays.privacy import for_strangers
from tracker.web.numbers import LARGEST, whole_number
from tracker.web.paging import bad_cursor

START = "0"
NOW = "now"
USUAL_KINDS = (Kind.PLAY, Kind.PLAYER, Kind.SEASON)
"""A copy written for 1.0.0 knows no others, so newer kinds are sent only to those who ask."""


class VoidedCursor(ValidationError):
    pass


@dataclass(frozen=True)
class ChangePage:
    changes: list[Change]
    cursor: str
    has_more: bool


def changes_since(access: Access, cursor: str, size: int, kinds: Iterable[str] = ()) -> ChangePage:
    """A page of the club's changes after the cursor, as this visitor may see them.

    Each change's `content` is what to store, or None for something to delete. `kinds` are wanted
    besides the usual ones.
    """
    log = access.club.changes.order_by("number")
    if cursor == NOW:
        last = log.values_list("number", "at").last()
        return ChangePage([], _cursor(*last) if last else START, has_more=False)
    following = log.filter(number__gt=_position(access, cursor), kind__in=[*USUAL_KINDS, *kinds])
    found = list(following.select_related("user")[: size + 1])
    changes = found[:size]
    if access.is_member:
        for change in changes:
            change.content = _what_to_store(change)
    else:
        show_to_strangers(changes)
    if changes:
        cursor = _cursor(changes[-1].number, changes[-1].at)
    return ChangePage(changes, cursor, len(found) > size)


def show_to_strangers(changes: list[Change]) -> None:
    """Leave in each change only what anyone may see of its subject, as that is now."""
    for change, latest in zip(changes, _latest_of_each(changes), strict=True):
        content = _what_to_store(latest)
        change.user, change.content = None, content and for_strangers(change.kind, content)


def cursor_after(club: Club, number: int) -> str:
    """The cursor of a reader who has seen the changes up to this one."""
    return _cursor(number, club.changes.get(number=number).at) if number else START


def _what_to_store(change: Change) -> dict[str, Any] | None:
    return None if change.action == Action.DELETED else completed(change.kind, change.content)


def _latest_of_each(changes: list[Change]) -> list[Change]:
    """Earlier versions are history, which is for members."""
    same_thing = Change.objects.filter(kind=OuterRef("kind"), object_id=OuterRef("object_id"))
    ids = Change.objects.filter(pk__in=[change.pk for change in changes]).values(
        latest=Subquery(same_thing.order_by("-number").values("pk")[:1])
    )
    latest = {(one.kind, one.object_id): one for one in Change.objects.filter(pk__in=ids)}
    return [latest[change.kind, change.object_id] for change in changes]


def _cursor(number: int, at: datetime) -> str:
    """After a restore, a number may be used again, but not at the same microsecond."""
    return f"{number}-{digest(at.isoformat())[:12]}"


def _position(access: Access, cursor: str) -> int:
    if cursor == START:
        return 0
    digits, _dash, check = cursor.partition("-")
    if (number := whole_number(digits)) is None or number == LARGEST or len(check) != 12:
        raise bad_cursor("since")
    at = access.club.changes.filter(number=number).values_list("at", flat=True).first()
    if not at or _cursor(number, at) != cursor:
        message = _(
            "A restore has undone changes that this cursor had seen. Start again without it."
        )
        raise VoidedCursor(message, code="cursor_voided")
    return number
