"""Keep the stored rankings equal to a replay of the plays.

A small change is rated in its own transaction. A long one goes into the club's backlog, and is
rated afterwards with no lock held, while readers see the standings from before it.
"""

import threading
from collections.abc import Callable, Collection
from datetime import datetime, timedelta
from typing import Any
from weakref import WeakValueDictionary

from django.db import transaction
from django.db.models import Min, Q
from django.utils import timezone

from tracker.clubs.models import Club
from tracker.clubs.revisions import renew_revision, reread_revision
from tracker.plays.models import Moment, Play
from tracker.plays.writing import writing
from tracker.rankings.models import Backlog
from tracker.rankings.rating.replay import BEGINNING, from_moment
from tracker.rankings.rating.revising import Revision
from tracker.rankings.rating.tables import DERIVED_MODELS
from tracker.rankings.remembering import remembered
from tracker.storage.snapshots import snapshot
from tracker.web.patience import is_patient
from tracker.work.duties import nudge
from tracker.work.standing_in import stand_in

DUTY = "ratings"
SEATS_RATED_AT_ONCE = 3000
"""A change with more to rate than this goes into the backlog."""
PRESUMED_DEAD = timedelta(minutes=2)

_catching_up: WeakValueDictionary[int, Any] = WeakValueDictionary()
_getting_a_lock = threading.Lock()


def update_rankings(
    club: Club, since: Moment, plays: Collection[int] | None = None, **signal: Any
) -> Callable[[], None] | None:
    """Rate a change, inside the writer's transaction, or return what will after it."""
    if not club.backlog.exists() and _is_small(club, since, plays):
        Revision(club, since, plays).apply()
        return None
    listed = None if plays is None else sorted(plays)
    club.backlog.create(**since._asdict(), plays=listed, is_awaited=is_patient())
    if is_patient():
        return lambda: catch_up(club)
    nudge(DUTY)
    stand_in(rate_what_nobody_has_taken)
    return None


def _is_small(club: Club, since: Moment, plays: Collection[int] | None) -> bool:
    if plays is None:
        later = sum(
            club.plays.filter(one)[:SEATS_RATED_AT_ONCE].count() for one in from_moment(since)
        )
        return 3 * later <= SEATS_RATED_AT_ONCE
    stretches = (club.rated_seats.filter(one) for one in from_moment(since))
    later = sum(seats[: SEATS_RATED_AT_ONCE + 1].count() for seats in stretches)
    return later + 3 * len(plays) <= SEATS_RATED_AT_ONCE


def catch_up(club: Club) -> None:
    """Return once the ratings show every change that was made before the call."""
    due = set(club.backlog.values_list("pk", flat=True))
    with _getting_a_lock:
        lock = _catching_up.setdefault(club.pk, threading.RLock())
    while due:
        # Inside a transaction, waiting for another thread could be waiting for oneself.
        has_lock = lock.acquire(blocking=not transaction.get_connection().in_atomic_block)
        try:
            if due := due.intersection(club.backlog.values_list("pk", flat=True)):
                _work_off(club)
        finally:
            if has_lock:
                lock.release()


def catch_up_with_pages(club: Club) -> None:
    """For a program, which has never been shown figures from before a change that was confirmed.

    A change whose maker is still waiting is not confirmed yet, so a reader need not wait for that.
    """
    if False in _awaited(club):
        catch_up(club)
        reread_revision(club)  # someone else may have been quicker


def _awaited(club: Club) -> set[bool]:
    """For the changes in the backlog, whether their makers wait. Empty if there are none."""
    return remembered(club, "backlog", lambda: {*club.backlog.values_list("is_awaited", flat=True)})


def _work_off(club: Club) -> None:
    """Several may be at it. The first to finish removes the backlog, and the others give up."""
    club.backlog.update(taken_at=timezone.now())
    with snapshot():
        if not (entries := list(club.backlog.all())):
            return
        since = min(Moment(one.played_on, one.position) for one in entries)
        listed = [one.plays for one in entries if one.plays is not None]
        plays = set().union(*listed) if len(listed) == len(entries) else None
        revision = Revision(club, since, plays)
    revision.stage()
    with transaction.atomic():
        removed, _kinds = club.backlog.filter(pk__in=[one.pk for one in entries]).delete()
        if removed < len(entries):
            transaction.set_rollback(True)
            return
        revision.apply()
        renew_revision(club)


def rate_backlogs() -> None:
    """The worker's duty."""
    for club in Club.objects.filter(pk__in=Backlog.objects.values("club")):
        catch_up(club)


def rate_what_nobody_has_taken() -> None:
    is_free = Q(taken_at=None) | Q(taken_at__lt=timezone.now() - PRESUMED_DEAD)
    taken = Backlog.objects.exclude(is_free).values("club")
    while (
        club := Club.objects.filter(pk__in=Backlog.objects.values("club"))
        .exclude(pk__in=taken)
        .first()
    ):
        catch_up(club)


def waiting_since() -> datetime | None:
    since: datetime | None = Backlog.objects.aggregate(since=Min("at"))["since"]
    return since


def is_behind(club: Club) -> bool:
    """Whether the standings are from before some change. If so, sees that they will catch up."""
    if behind := bool(_awaited(club)):
        stand_in(rate_what_nobody_has_taken)
    return behind


def is_unrated(play: Play) -> bool:
    """Whether the ratings that are stored for a play, if any, are of an earlier version of it."""
    club = play.club
    if not _awaited(club):
        return False
    listed = remembered(club, "unrated", lambda: [*club.backlog.values_list("plays", flat=True)])
    return any(plays is None or play.pk in plays for plays in listed)


def rebuild_rankings(club: Club) -> None:
    """Work out all of a club's rankings again, from nothing but its plays."""
    with writing(club, None):
        for model in DERIVED_MODELS:
            model._default_manager.filter(club=club).delete()
        Revision(club, BEGINNING, None).apply()
        renew_revision(club)
