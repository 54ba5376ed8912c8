"""Who entered a tournament and who sat where. Results are plays that name their table."""

from datetime import timedelta
from secrets import randbelow
from typing import Self
from uuid import uuid4

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.variants import MAX_PLAYERS, MIN_PLAYERS, STANDARD
from tracker.clubs.models import Club, Player
from tracker.clubs.text import NAME_LENGTH
from tracker.plays.models import Variant

MAX_ENTRANTS = 512
MAX_ROUNDS = 20
SEEDS = 2**31
TOPICAL_FOR = timedelta(hours=12)


def new_seed() -> int:
    return randbelow(SEEDS)


class Format(models.TextChoices):
    POINTS = "points", _("Points")
    KNOCKOUT = "knockout", _("Knockout")


class Attendance(models.TextChoices):
    PRESENT = "present", _("Checked in")
    ABSENT = "absent", _("Absent")
    WITHDRAWN = "withdrawn", _("Dropped out")


class TournamentQuerySet(models.QuerySet["Tournament"]):
    def topical(self) -> Self:
        """The few that the club's page points to, since a round was seated lately."""
        return self.filter(seated_at__gt=timezone.now() - TOPICAL_FOR).order_by("-id")[:3]


class Tournament(models.Model):
    club = models.ForeignKey(
        Club, models.CASCADE, related_name="tournaments", db_index=False, verbose_name=_("club")
    )
    uuid = models.UUIDField(default=uuid4, editable=False)
    name = models.CharField(_("name"), max_length=NAME_LENGTH)
    format = models.CharField(_("format"), max_length=10, choices=Format, default=Format.POINTS)
    rounds = models.PositiveSmallIntegerField(
        _("number of rounds"),
        null=True,
        blank=True,
        help_text=_("Not counting a final. A knockout takes as many as it needs."),
    )
    final = models.BooleanField(_("end with a final table of the best"), default=False)
    table_size = models.PositiveSmallIntegerField(
        _("players at a table"),
        default=MAX_PLAYERS,
        choices=[(size, str(size)) for size in range(MAX_PLAYERS, MIN_PLAYERS - 1, -1)],
    )
    variant = models.ForeignKey(
        Variant, models.PROTECT, default=STANDARD.slug, db_index=False, verbose_name=_("variant")
    )
    created_on = models.DateField(_("created"), editable=False)
    seated_at = models.DateTimeField(null=True, editable=False)
    # Never shown, or the next round's lots could be worked out.
    seed = models.PositiveIntegerField(default=new_seed, editable=False)

    objects = TournamentQuerySet.as_manager()

    class Meta:
        verbose_name = _("tournament")
        verbose_name_plural = _("tournaments")
        constraints = [
            models.UniqueConstraint(fields=["club", "uuid"], name="one_tournament_per_uuid")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tournament", args=[self.club.slug, self.pk])

    @property
    def is_knockout(self) -> bool:
        return self.format == Format.KNOCKOUT


class Entrant(models.Model):
    tournament = models.ForeignKey(
        Tournament, models.CASCADE, related_name="entrants", db_index=False
    )
    player = models.ForeignKey(Player, models.RESTRICT, related_name="entries")
    status = models.CharField(
        _("status"), max_length=10, choices=Attendance, default=Attendance.PRESENT
    )

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["tournament", "player"], name="one_entry")]

    def __str__(self) -> str:
        return self.player.name


class Table(models.Model):
    """One game of one round. A player who sits alone at it has a bye."""

    tournament = models.ForeignKey(
        Tournament, models.CASCADE, related_name="tables", db_index=False
    )
    round = models.PositiveSmallIntegerField(_("round"))
    number = models.PositiveSmallIntegerField(_("table"))
    # Each seat's place and count when the next round was seated, to notice a later change.
    counted = models.JSONField(null=True, editable=False)

    class Meta:
        ordering = ["round", "number"]
        constraints = [
            models.UniqueConstraint(fields=["tournament", "round", "number"], name="one_table")
        ]

    def __str__(self) -> str:
        if self.is_final:
            return gettext("Final")
        values = {"round": self.round, "table": self.number}
        return gettext("Round %(round)d, table %(table)d") % values

    def get_absolute_url(self) -> str:
        return reverse("tournament-table", args=[self.tournament.club.slug, self.pk])

    @property
    def is_final(self) -> bool:
        if not self.tournament.is_knockout:
            return self.round > (self.tournament.rounds or 0)
        return self.number == 1 and self.tournament.tables.filter(round=self.round).count() == 1


class TableSeat(models.Model):
    table = models.ForeignKey(Table, models.CASCADE, related_name="seats", db_index=False)
    turn_order = models.PositiveSmallIntegerField(_("turn order"))
    player = models.ForeignKey(Player, models.RESTRICT, related_name="table_seats")

    class Meta:
        ordering = ["turn_order"]
        constraints = [
            models.UniqueConstraint(fields=["table", "turn_order"], name="one_table_seat_per_turn"),
            models.UniqueConstraint(fields=["table", "player"], name="one_table_seat_per_player"),
        ]

    def __str__(self) -> str:
        return self.player.name
