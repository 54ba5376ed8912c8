"""Plays as stored. They are written through `tracker.plays.writing.Writer` alone."""

from collections.abc import Iterable
from datetime import date
from typing import Any, NamedTuple, Self
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.db.models import F, Prefetch, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.text import get_text_list
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games import variants
from games.board import COLUMNS, from_mask, to_mask
from games.results import Finish
from games.variants import MAX_PLAYERS, MIN_PLAYERS, STANDARD
from tracker.clubs.guests import shown_name
from tracker.clubs.models import AccessLink, Club, Player
from tracker.web.formats import with_colon, written_date

EARLIEST_DATE = date(1980, 1, 1)
LOCATION_LENGTH = 120
NOTES_LENGTH = 2000


class Moment(NamedTuple):
    """A play's place in its club's history. Moments compare in the order played."""

    played_on: date
    position: int


class Variant(models.Model):
    """A read-only row that names rules kept in `games`."""

    slug = models.SlugField(_("short name"), primary_key=True)
    name = models.CharField(_("name"), max_length=40)
    order = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["order"]
        verbose_name = _("variant")
        verbose_name_plural = _("variants")

    def __str__(self) -> str:
        return gettext(self.name)

    @property
    def rules(self) -> variants.Variant:
        return variants.VARIANTS[self.slug]


class PlayQuerySet(models.QuerySet["Play"]):
    def newest_first(self) -> Self:
        return self.order_by("-played_on", "-position")

    def with_seats(self) -> Self:
        return self.prefetch_related(Prefetch("seats", Seat.objects.select_related("player")))


class PresentPlayManager(models.Manager["Play"]):
    def get_queryset(self) -> models.QuerySet["Play"]:
        return super().get_queryset().filter(is_deleted=False)


class Play(models.Model):
    club = models.ForeignKey(
        Club, models.CASCADE, related_name="plays", db_index=False, verbose_name=_("club")
    )
    uuid = models.UUIDField(default=uuid4, editable=False)
    variant = models.ForeignKey(
        Variant, models.PROTECT, default=STANDARD.slug, db_index=False, verbose_name=_("variant")
    )
    played_on = models.DateField(_("date"))
    position = models.PositiveIntegerField(_("number in the day"), editable=False)
    location = models.CharField(_("location"), max_length=LOCATION_LENGTH, blank=True)
    notes = models.TextField(_("notes"), max_length=NOTES_LENGTH, blank=True)
    rated = models.BooleanField(
        _("rated"),
        default=True,
        help_text=_("If not, it is a friendly: listed, but never counted."),
    )
    table = models.PositiveBigIntegerField(
        _("tournament table"),
        null=True,
        blank=True,
        help_text=_("The id of the table that this play settles, if any."),
    )
    player_count = models.PositiveSmallIntegerField(_("number of players"), editable=False)
    places_assigned = models.BooleanField(default=False, editable=False)
    version = models.PositiveIntegerField(default=1, editable=False)
    # A deleted play keeps its row, and so its id and moment; its seats are in the change log.
    is_deleted = models.BooleanField(default=False, editable=False)
    request_key = models.CharField(max_length=64, blank=True, editable=False)
    former_seats: list[dict[str, Any]]  # set by `history.recall_seats`

    objects = PresentPlayManager.from_queryset(PlayQuerySet)()
    with_deleted = PlayQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["club"], condition=Q(is_deleted=True), name="deleted_plays"),
            models.Index(
                fields=["club", "variant", "played_on", "position"], name="plays_by_variant"
            ),
            models.Index(
                fields=["club", "played_on", "position"],
                condition=Q(rated=False),
                name="friendlies",
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["club", "played_on", "position"], name="one_play_per_moment"
            ),
            models.UniqueConstraint(fields=["uuid", "club"], name="one_play_per_uuid"),
            models.UniqueConstraint(
                fields=["request_key", "club"],
                condition=Q(request_key__gt=""),
                name="one_play_per_request",
            ),
            models.UniqueConstraint(
                fields=["table"],
                condition=Q(table__isnull=False, is_deleted=False),
                name="one_play_per_table",
            ),
            models.CheckConstraint(
                condition=Q(player_count__range=(MIN_PLAYERS, MAX_PLAYERS)), name="player_count"
            ),
            models.CheckConstraint(condition=Q(played_on__gte=EARLIEST_DATE), name="played_on"),
        ]
        verbose_name = _("play")
        verbose_name_plural = _("plays")

    def __str__(self) -> str:
        day = self.played_on and written_date(self.played_on, "numeric")
        return gettext("Play %(id)s of %(date)s") % {"id": self.pk, "date": day}

    def get_absolute_url(self) -> str:
        return reverse("play", args=[self.club.slug, self.pk])

    @property
    def moment(self) -> Moment:
        return Moment(self.played_on, self.position)

    @property
    def rules(self) -> variants.Variant:
        return variants.VARIANTS[self.variant_id]

    @property
    def headline(self) -> str:
        winner, *others = (shown_name(seat.player.name) for seat in self.seats.all())
        values = {"winner": winner, "others": get_text_list([*others], gettext("and"))}
        return gettext("%(winner)s beat %(others)s") % values

    @property
    def summary(self) -> str:
        """The result in one line, with nothing that is for members only."""
        seats = (
            f"{seat.place}. {shown_name(seat.player.name)}"
            + ("" if seat.columns_claimed is None else f" ({seat.columns_claimed})")
            for seat in self.seats.all()
        )
        kind = [gettext(self.rules.name), *([] if self.rated else [gettext("friendly")])]
        day = written_date(self.played_on, "numeric")
        return f"{day}, {with_colon(', '.join(kind))} {', '.join(seats)}"


class Seat(models.Model):
    play = models.ForeignKey(Play, models.CASCADE, related_name="seats", db_index=False)
    player = models.ForeignKey(Player, models.RESTRICT, related_name="seats")
    winner = models.BooleanField(_("winner"))
    place = models.PositiveSmallIntegerField(_("place"))
    columns_claimed = models.PositiveSmallIntegerField(_("columns claimed"), null=True)
    column_mask = models.PositiveSmallIntegerField(null=True)
    turn_order = models.PositiveSmallIntegerField(_("turn order"), null=True)

    class Meta:
        ordering = ["place", "id"]
        constraints = [
            models.UniqueConstraint(fields=["play", "player"], name="one_seat_per_player"),
            models.UniqueConstraint(fields=["play"], condition=Q(winner=True), name="one_winner"),
            models.UniqueConstraint(fields=["play", "turn_order"], name="one_seat_per_turn"),
            models.CheckConstraint(
                condition=Q(winner=True, place=1) | Q(winner=False, place__range=(2, MAX_PLAYERS)),
                name="only_the_winner_is_first",
            ),
            models.CheckConstraint(
                condition=Q(winner=True, columns_claimed__range=(3, 7))
                | Q(winner=False, columns_claimed__lte=4),
                name="count_fits_some_variant",
            ),
            models.CheckConstraint(
                condition=Q(column_mask=None) | Q(columns_claimed__isnull=False),
                name="listed_columns_are_counted",
            ),
            models.CheckConstraint(
                condition=Q(column_mask=F("column_mask").bitand(to_mask(COLUMNS))),
                name="columns_are_on_the_board",
            ),
            models.CheckConstraint(
                condition=Q(turn_order__range=(1, MAX_PLAYERS)), name="turn_order"
            ),
        ]
        verbose_name = _("seat")
        verbose_name_plural = _("seats")

    def __str__(self) -> str:
        return self.player.name

    @property
    def columns(self) -> tuple[int, ...] | None:
        return unpack_columns(self.column_mask)

    @property
    def finish(self) -> Finish:
        return Finish(self.winner, self.place, self.columns_claimed, self.columns, self.turn_order)


def pack_columns(columns: Iterable[int] | None) -> int | None:
    return None if columns is None else to_mask(columns)


def unpack_columns(mask: int | None) -> tuple[int, ...] | None:
    return None if mask is None else from_mask(mask)


class Kind(models.TextChoices):
    PLAY = "play"
    PLAYER = "player"
    SEASON = "season"
    TOURNAMENT = "tournament"


class Action(models.TextChoices):
    CREATED = "created", _("Logged")
    UPDATED = "updated", _("Corrected")
    DELETED = "deleted", _("Deleted")
    RESTORED = "restored", _("Restored")


class Change(models.Model):
    """One step in a club's history, with the full content of what it changed."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="changes", db_index=False)
    # Counted under the club's write lock, since PostgreSQL's ids are not in commit order.
    number = models.PositiveBigIntegerField()
    kind = models.CharField(max_length=10, choices=Kind)
    object_id = models.PositiveBigIntegerField()
    action = models.CharField(max_length=10, choices=Action)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, db_index=False)
    # In place of a user: the access link that it came through, and the browser that held that.
    link = models.ForeignKey(
        AccessLink, models.SET_NULL, null=True, db_index=False, related_name="changes"
    )
    browser = models.UUIDField(null=True, editable=False)
    at = models.DateTimeField(default=timezone.now)
    content = models.JSONField()

    class Meta:
        indexes = [
            models.Index(fields=["kind", "object_id"], name="history_of_one_thing"),
            models.Index(fields=["link"], condition=Q(link__isnull=False), name="changes_by_link"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["club", "number"], name="one_change_per_number")
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.object_id} {self.action}"

    @property
    def author(self) -> str:
        """The account or the link that made it, if that is known. For members only."""
        return str(self.user or self.link or "")
