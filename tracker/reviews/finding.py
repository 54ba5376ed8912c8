"""A game's review, or why there is none. Pages and the API both ask here."""

from typing import Any

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from games.engine import scope
from tracker.live.models import LiveGame
from tracker.live.replays import Replay
from tracker.reviews import making
from tracker.reviews.models import Review
from tracker.reviews.presenting import review_context
from tracker.work.standing_in import stand_in


class Absence(TextChoices):
    UNFINISHED = "not_finished", _("A game is reviewed only once it is over.")
    NOT_COVERED = (
        "not_covered",
        _("Jumping and Forced move games have no review: the computer does not know their rules."),
    )
    NOT_FOLLOWED = (
        "not_followed",
        _("This game has no review, since its rolls were not followed to the end."),
    )
    DELETED = "play_deleted", _("This game has no review, since its play was deleted.")
    WAITING = "being_made", _("The review is being made. It usually takes a few seconds.")
    FAILED = "review_failed", _("The review could not be made. It will be tried again later.")


class NoReview(Exception):
    def __init__(self, why: Absence) -> None:
        super().__init__(why)
        self.why = why


def review_of(game: LiveGame) -> Review:
    """The game's finished review. Raises `NoReview`, having seen to it that one will be made."""
    if not scope.covers(game.rules):
        raise NoReview(Absence.NOT_COVERED)
    if not game.is_finished:
        raise NoReview(Absence.UNFINISHED)
    if not game.result:
        raise NoReview(Absence.DELETED)
    if not making.reviewable_games().filter(pk=game.pk).exists():
        raise NoReview(Absence.NOT_FOLLOWED)
    review = Review.objects.current().filter(game=game, game_version=game.version).first()
    if review and review.made_at:
        return review
    stand_in(making.review_unless_someone_is)
    raise NoReview(Absence.FAILED if review and review.has_failed else Absence.WAITING)


def context_beside(replay: Replay) -> dict[str, Any]:
    """For a play's page: `review`, or else `no_review`."""
    try:
        findings = review_of(replay.game).findings
    except NoReview as absence:
        return {"no_review": absence.why}
    return review_context(findings, replay)
