"""Reviews as stored. They are derived from the games' logs, and only `making` writes them."""

from typing import Self

from django.db import models
from django.db.models import F
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.engine import scope
from games.engine.findings import GameReview, read_review
from tracker.live.models import LiveGame


class ReviewQuerySet(models.QuerySet["Review"]):
    def current(self) -> Self:
        """Those of this engine, and of the game as it now stands. Any other is as good as none."""
        return self.filter(engine=scope.VERSION, game_version=F("game__version"))

    def made(self) -> Self:
        return self.current().exclude(made_at=None)


class Review(models.Model):
    """A game's review or, until `made_at` is set, the attempts to make it. It names nobody."""

    game = models.OneToOneField(
        LiveGame, models.CASCADE, related_name="review", verbose_name=_("live game")
    )
    game_version = models.PositiveIntegerField(_("version of the game"))
    engine = models.CharField(_("version of the engine"), max_length=40)
    attempts = models.PositiveIntegerField(_("attempts"), default=0)
    taken_at = models.DateTimeField(_("latest attempt"))
    retry_at = models.DateTimeField(_("next attempt"), null=True)
    has_failed = models.BooleanField(_("failed"), default=False)
    made_at = models.DateTimeField(_("made"), null=True)
    winning_seat = models.PositiveSmallIntegerField(null=True)
    # Apart from the rest, which is a hundred times as long and which no career needs.
    seats = models.JSONField(default=list)
    course = models.JSONField(default=dict)

    objects = ReviewQuerySet.as_manager()

    class Meta:
        verbose_name = _("review")
        verbose_name_plural = _("reviews")

    def __str__(self) -> str:
        return gettext("Review of live game %(id)s") % {"id": self.game_id}

    @property
    def findings(self) -> GameReview:
        return read_review({**self.course, "seats": self.seats})
