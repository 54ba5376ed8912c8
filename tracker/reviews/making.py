"""Review the games that are due. The engine thinks with no transaction open and no lock held."""

import logging
from contextlib import suppress
from datetime import datetime, timedelta

from django.db import Error, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Exists, Max, Min, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from games.engine import scope
from games.engine.findings import GameReview, write_review
from games.logbook import Logbook
from games.variants import VARIANTS
from tracker.clubs.membership import ClubGone, lock_club
from tracker.clubs.revisions import renew_revision
from tracker.live.models import LiveEvent, LiveGame, Status
from tracker.plays.models import Play
from tracker.reviews.models import Review
from tracker.work.duties import nudge

DUTY = "reviews"
PRESUMED_DEAD = timedelta(minutes=2)
"""The wait for a second attempt. It doubles with each one after that."""
MOST_DOUBLINGS = 9

logger = logging.getLogger(__name__)


def reviewable_games() -> QuerySet[LiveGame]:
    """Games that were won by a stop, and so have every roll, under rules that the engine knows."""
    return LiveGame.objects.filter(
        Exists(_last_event().filter(content__type="stop")),
        status=Status.WON,
        variant__in=[slug for slug, variant in VARIANTS.items() if scope.covers(variant)],
        play__is_deleted=False,
        club__deleted_at=None,
    )


def _last_event() -> QuerySet[LiveEvent]:
    return LiveEvent.objects.filter(game=OuterRef("pk"), number=OuterRef("version") - 1)


def _due() -> QuerySet[LiveGame]:
    not_due = Q(retry_at=None) | Q(retry_at__gt=timezone.now())
    settled = Review.objects.filter(
        not_due, game=OuterRef("pk"), game_version=OuterRef("version"), engine=scope.VERSION
    )
    return reviewable_games().exclude(Exists(settled))


def review_due_games() -> None:
    """The worker's duty. Someone may be waiting for the latest game, so that comes first."""
    while game := _due().order_by("-played_on", "-pk").select_related("club").first():
        with suppress(ClubGone):
            _review(game)


def review_unless_someone_is() -> None:
    """For a server that may have no worker."""
    in_hand = Review.objects.filter(made_at=None, has_failed=False)
    if not in_hand.filter(taken_at__gt=timezone.now() - PRESUMED_DEAD).exists():
        review_due_games()


def waiting_since() -> datetime | None:
    """Old games fall due in a heap with an upgrade, and a worker that is at them is not behind."""
    ended = _due().annotate(at=Subquery(_last_event().values("at"))).aggregate(first=Min("at"))
    if not ended["first"]:
        return None
    upgraded = MigrationRecorder.Migration.objects.aggregate(last=Max("applied"))["last"]
    worked = Review.objects.aggregate(last=Max("taken_at"))["last"]
    since: datetime = max(filter(None, [ended["first"], upgraded, worked]))
    return since


def follow_game(instance: LiveGame, **_signal: object) -> None:
    """A win asks for a review, and undoing it voids that review."""
    if instance.status == Status.WON:
        nudge(DUTY)
    elif instance.play_id:
        Review.objects.filter(game=instance).delete()


def follow_restored_play(play: Play, **_signal: object) -> None:
    if LiveGame.objects.filter(play=play, status=Status.WON).exists():
        nudge(DUTY)


def _review(game: LiveGame) -> None:
    if (attempt := _take(game)) is None:
        return
    try:
        book = game.logbook()
        findings = think(book)
    except Error:
        raise
    except Exception:
        logger.exception("The review of live game %d failed, and will be tried again.", game.pk)
        attempt.filter(made_at=None).update(has_failed=True)
    else:
        _store(game, attempt, findings, book.position.seat)


@transaction.atomic
def _take(game: LiveGame) -> QuerySet[Review] | None:
    """Note the attempt first, so that even a game that kills the process lets the others pass.

    The row is given as a query, which finds nothing once an undo has voided it.
    """
    lock_club(game.club)
    if not _due().filter(pk=game.pk, version=game.version).exists():
        return None
    key = {"game": game, "game_version": game.version, "engine": scope.VERSION}
    earlier = Review.objects.filter(**key).values_list("attempts", flat=True).first() or 0
    now, wait = timezone.now(), wait_after(earlier)
    Review.objects.filter(game=game).delete()
    Review.objects.create(**key, attempts=earlier + 1, taken_at=now, retry_at=now + wait)
    return Review.objects.filter(**key)


def wait_after(earlier_attempts: int) -> timedelta:
    """How long an attempt has before the next is due."""
    return PRESUMED_DEAD * (1 << min(earlier_attempts, MOST_DOUBLINGS))


def think(book: Logbook) -> GameReview:
    from games.engine.review import review_game  # which loads NumPy

    return review_game(book.steps)


@transaction.atomic
def _store(game: LiveGame, attempt: QuerySet[Review], findings: GameReview, winner: int) -> None:
    lock_club(game.club)
    course = write_review(findings)
    made = {"seats": course.pop("seats"), "course": course, "winning_seat": winner}
    if attempt.update(**made, made_at=timezone.now(), retry_at=None, has_failed=False):
        renew_revision(game.club)  # careers are cached under it
