"""Delete a club: it is gone for everyone at once, and its rows follow a few at a time."""

import time
from collections import Counter
from datetime import datetime
from functools import cache
from graphlib import TopologicalSorter
from typing import Any

from django.db import connection, transaction
from django.db.models import CASCADE, Min, Model
from django.utils import timezone

from tracker.clubs.membership import ClubGone, lock_club
from tracker.clubs.models import Club, random_key
from tracker.web.patience import is_patient
from tracker.work.duties import nudge
from tracker.work.standing_in import stand_in

DUTY = "deletions"
ROWS_AT_ONCE = 500
ROWS_IN_A_TRANSACTION = 3000
_PAUSE_SECONDS = 0.03
"""Long enough for a writer who waits for SQLite to notice."""


def delete_club(club: Club) -> tuple[int, dict[str, int]]:
    """Returns what Django's `delete` does. A page leaves a large club's rows to the worker."""
    with transaction.atomic():
        try:
            lock_club(club)
        except ClubGone:
            return 0, {}
        hidden = {"slug": f"~{random_key()}", "is_public": False, "deleted_at": timezone.now()}
        Club.objects.filter(pk=club.pk).update(**hidden)
        club.memberships.all().delete()
        club.invitations.all().delete()
    removed: Counter[str] = Counter()
    if is_patient():
        _sweep(club.pk, removed)
    elif _sweep_a_while(club.pk, removed):
        nudge(DUTY)
        stand_in(sweep_all)
    return removed.total(), dict(removed)


def sweep_all() -> None:
    """The worker's duty."""
    for pk in list(Club.with_deleted.exclude(deleted_at=None).values_list("pk", flat=True)):
        _sweep(pk, Counter())


def waiting_since() -> datetime | None:
    since: datetime | None = Club.with_deleted.aggregate(since=Min("deleted_at"))["since"]
    return since


def _sweep(club: int, removed: Counter[str]) -> None:
    while _sweep_a_while(club, removed):
        time.sleep(0 if connection.in_atomic_block else _PAUSE_SECONDS)


@transaction.atomic
def _sweep_a_while(club: int, removed: Counter[str]) -> bool:
    """Returns whether any rows are left."""
    limit = removed.total() + ROWS_IN_A_TRANSACTION
    doomed = Club.with_deleted.filter(pk=club).exclude(deleted_at=None)
    if not doomed.select_for_update(no_key=True).values_list("pk"):
        return False
    for model in _holdings():
        rows = model._base_manager.order_by()
        while ids := list(rows.filter(club=club).values_list("pk", flat=True)[:ROWS_AT_ONCE]):
            removed.update(rows.filter(pk__in=ids).delete()[1])
            if removed.total() > limit:
                return True
    removed.update(doomed.delete()[1])
    return False


@cache
def _holdings() -> list[type[Model]]:
    """The models that belong to a club, each before those that it or its parts refer to."""
    own = {link.related_model for link in _links_to(Club)}
    order: TopologicalSorter[type[Model]] = TopologicalSorter(dict.fromkeys(own, ()))
    for model in own:
        parts = [one.related_model for one in _links_to(model) if one.on_delete is CASCADE]
        for part in [model, *(part for part in parts if part not in own)]:
            for field in part._meta.fields:
                if field.related_model in own - {model}:
                    order.add(field.related_model, model)
    return list(order.static_order())


def _links_to(model: type[Model]) -> list[Any]:
    links = model._meta.get_fields(include_hidden=True)
    return [link for link in links if link.auto_created and not link.concrete]
