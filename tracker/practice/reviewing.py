"""Review finished practice games, as `tracker.reviews.making` does live ones.

No statistic rests on these, so a review by an earlier engine is kept, not made again.
"""

import logging
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from games.engine import scope
from games.engine.findings import GameReview, read_review, write_review
from tracker.practice.models import PracticeGame, PracticeReview
from tracker.reviews.finding import Absence, NoReview
from tracker.reviews.making import think, wait_after
from tracker.work.standing_in import stand_in

logger = logging.getLogger(__name__)


def findings_of(game: PracticeGame) -> GameReview:
    """Raises `NoReview`, having seen to it that one will be made."""
    review = PracticeReview.objects.filter(game=game).first()
    if not review:
        raise NoReview(Absence.UNFINISHED)
    if review.findings:
        return read_review(review.findings)
    stand_in(review_due_games)
    raise NoReview(Absence.FAILED if review.has_failed else Absence.WAITING)


def review_due_games() -> None:
    while review := _due().select_related("game").first():
        _make(review)


def waiting_since() -> datetime | None:
    return _due().values_list("due_at", flat=True).first()


def _due() -> QuerySet[PracticeReview]:
    return PracticeReview.objects.filter(due_at__lte=timezone.now()).order_by("due_at")


def _make(review: PracticeReview) -> None:
    """The attempt is noted first, so that nobody else makes it and a kill blocks no other game."""
    row = PracticeReview.objects.filter(pk=review.pk)
    retry_at = timezone.now() + wait_after(review.attempts)
    if not row.filter(due_at=review.due_at).update(due_at=retry_at, attempts=review.attempts + 1):
        return
    try:
        findings = write_review(think(review.game.book))
    except Exception:
        logger.exception("%s failed, and will be tried again.", review)
        row.update(has_failed=True)
    else:
        row.update(findings=findings, engine=scope.VERSION, due_at=None, has_failed=False)
