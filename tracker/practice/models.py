"""Games against the computer. They belong to an account, and never become plays."""

from functools import cached_property
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext, pgettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from games.engine.scope import Level, covers
from games.logbook import Logbook, read_entry
from games.position import Position
from games.variants import VARIANTS, Variant

LONGEST_NAME = 16
"""A person knows their own name, and a longer one would take room from the board."""

LEVELS = {
    Level.EASY.value: pgettext_lazy("level of the computer", "Easy"),
    Level.MEDIUM.value: pgettext_lazy("level of the computer", "Medium"),
    Level.HARD.value: pgettext_lazy("level of the computer", "Hard"),
}


def variant_choices() -> dict[str, Any]:
    return {slug: _(one.name) for slug, one in VARIANTS.items() if covers(one)}


class PracticeGame(models.Model):
    """Only `tracker.practice.playing` writes the game itself."""

    account = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="practice_games",
        verbose_name=_("account"),
    )
    uuid = models.UUIDField(default=uuid4, editable=False)
    level = models.CharField(_("level"), max_length=10, choices=LEVELS)
    variant = models.CharField(_("variant"), max_length=30, choices=variant_choices)
    opponents = models.PositiveSmallIntegerField(_("opponents"))
    seat = models.PositiveSmallIntegerField(_("seat"), help_text=_("The account’s, from 0."))
    has_coach = models.BooleanField(_("coach"))
    started_at = models.DateTimeField(_("start"), default=timezone.now)
    played_at = models.DateTimeField(_("latest step"), default=timezone.now)
    log = models.JSONField(_("events"), default=list)

    # These follow from the log, and spare a list or a poll from replaying it.
    length = models.PositiveIntegerField(_("steps"), default=0)
    answered = models.PositiveIntegerField(
        default=0, help_text="The length of the log after the account’s latest step."
    )
    claimed = models.JSONField(default=list, help_text="How many columns each seat has.")
    winner = models.PositiveSmallIntegerField(null=True, help_text="A seat.")
    is_computers_turn = models.BooleanField(default=False)

    class Meta:
        verbose_name = _("practice game")
        verbose_name_plural = _("practice games")
        indexes = [
            models.Index(
                fields=["played_at"],
                condition=models.Q(is_computers_turn=True),
                name="practice_computers_turn",
            )
        ]

    def __str__(self) -> str:
        return gettext("Practice game %(id)s") % {"id": self.pk}

    def get_absolute_url(self) -> str:
        return reverse("practice-game", args=[self.pk])

    @property
    def rules(self) -> Variant:
        return VARIANTS[self.variant]

    @property
    def is_finished(self) -> bool:
        return self.winner is not None

    @property
    def is_won(self) -> bool:
        return self.winner == self.seat

    @property
    def standing(self) -> str:
        if not self.is_finished:
            return gettext("In progress")
        return pgettext("a game", "Won") if self.is_won else pgettext("a game", "Lost")

    @property
    def version(self) -> int:
        """As a live game counts it: one more than its events."""
        return self.length + 1

    @property
    def names(self) -> list[str]:
        """The players' names in turn order."""
        numbers = range(1, self.opponents + 1)
        names = [gettext("Computer %(number)d") % {"number": number} for number in numbers]
        if self.opponents == 1:
            names = [gettext("Computer")]
        names.insert(self.seat, Truncator(self.account.username).chars(LONGEST_NAME))
        return names

    @property
    def score(self) -> list[tuple[str, int]]:
        """Each name, with the number of columns claimed."""
        return list(zip(self.names, self.claimed, strict=True))

    @property
    def own_score_first(self) -> list[int]:
        return [*self.claimed[self.seat :], *self.claimed[: self.seat]]

    @cached_property
    def book(self) -> Logbook:
        opening = Position.opening(self.rules, self.opponents + 1)
        return Logbook(opening, rolls_are_final=True).after_all(map(read_entry, self.log))


class PracticeReview(models.Model):
    """A finished game's review or, until it has `findings`, the attempts to make it."""

    game = models.OneToOneField(PracticeGame, models.CASCADE, related_name="review")
    due_at = models.DateTimeField(
        null=True, default=timezone.now, db_index=True, help_text="Empty once it is made."
    )
    attempts = models.PositiveIntegerField(default=0)
    has_failed = models.BooleanField(default=False)
    engine = models.CharField(_("version of the engine"), max_length=40, blank=True)
    findings = models.JSONField(null=True)

    class Meta:
        verbose_name = _("review of a practice game")
        verbose_name_plural = _("reviews of practice games")

    def __str__(self) -> str:
        return gettext("Review of practice game %(id)s") % {"id": self.game_id}
