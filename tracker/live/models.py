"""Games in progress, as stored. Only `tracker.live.scoring` writes them."""

from typing import Any, Self
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.db.models import OuterRef, Prefetch, Q, Subquery
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games import variants
from games.bookmarks import Bookmark, bookmarks_of, read_bookmark
from games.events import ClaimsOnly
from games.logbook import Entry, Logbook, read_entry
from games.position import Position
from games.turns import apply
from tracker.clubs.guests import shown_name
from tracker.clubs.models import AccessLink, Club, Player
from tracker.live.names import distinct_names
from tracker.plays.models import Play, Variant
from tracker.web.formats import written_date

MAX_EVENTS = 5000


class Mode(models.TextChoices):
    TABLE = "table", _("Real dice")
    APP = "app", _("The app rolls")
    CLAIMS = "claims", _("Claims only")


class Status(models.TextChoices):
    PLAYING = "playing", _("In progress")
    WON = "won", _("Finished")
    LOGGED = "logged", _("Finished in the form")
    ABANDONED = "abandoned", _("Abandoned")


class LiveGameQuerySet(models.QuerySet["LiveGame"]):
    def in_progress(self) -> Self:
        """The games that are neither finished nor abandoned."""
        return self.filter(status=Status.PLAYING)

    def latest_in_progress(self) -> Self:
        """The few that the club's page offers to resume."""
        return self.in_progress().with_bookmarks().order_by("-id")[:3]

    def with_seats(self) -> Self:
        """Fetch each game's seats, players, play and rematch along with it."""
        seats = LiveSeat.objects.select_related("player")
        return self.select_related("play", "rematch").prefetch_related(Prefetch("seats", seats))

    def with_bookmarks(self) -> Self:
        """Fetch the seats, and how each game stands."""
        last = LiveEvent.objects.filter(game=OuterRef("pk"), number=OuterRef("version") - 1)
        return self.with_seats().annotate(fetched_bookmark=Subquery(last.values("bookmark")))


class LiveGame(models.Model):
    club = models.ForeignKey(
        Club, models.CASCADE, related_name="live_games", db_index=False, verbose_name=_("club")
    )
    uuid = models.UUIDField(default=uuid4, editable=False)
    variant = models.ForeignKey(Variant, models.PROTECT, db_index=False, verbose_name=_("variant"))
    mode = models.CharField(_("mode"), max_length=10, choices=Mode)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.PLAYING)
    played_on = models.DateField(_("date"))
    started_at = models.DateTimeField(_("start"), null=True)
    version = models.PositiveIntegerField(
        _("version"), default=1, help_text=_("One more than its events.")
    )
    hide_odds = models.BooleanField(_("hide the odds"), default=False)
    hide_sums = models.BooleanField(_("hide the sums"), default=False)
    rated = models.BooleanField(_("rated"), default=True)
    table = models.PositiveBigIntegerField(_("tournament table"), null=True)
    # Kept when the winning stop is undone, so that winning again brings the same play back.
    play = models.OneToOneField(
        Play, models.CASCADE, null=True, related_name="live_game", verbose_name=_("play")
    )
    rematch = models.OneToOneField("self", models.SET_NULL, null=True, related_name="rematch_of")
    # The access link through which it was started.
    link = models.ForeignKey(
        AccessLink, models.SET_NULL, null=True, editable=False, db_index=False, related_name="games"
    )

    objects = LiveGameQuerySet.as_manager()

    fetched_bookmark: dict[str, Any] | None = None
    """The last event's, if `with_bookmarks` fetched this game."""
    known_bookmark: Bookmark | None = None
    """The one last read or made, which spares reading it again."""

    class Meta:
        indexes = [
            models.Index(fields=["club", "status", "id"], name="live_by_status"),
            models.Index(fields=["link"], condition=Q(link__isnull=False), name="games_by_link"),
        ]
        constraints = [models.UniqueConstraint(fields=["uuid", "club"], name="one_game_per_uuid")]
        verbose_name = _("live game")
        verbose_name_plural = _("live games")

    def __str__(self) -> str:
        day = self.played_on and written_date(self.played_on, "numeric")
        return gettext("Live game %(id)s of %(date)s") % {"id": self.pk, "date": day}

    def get_absolute_url(self) -> str:
        return reverse("live-game", args=[self.club.slug, self.pk])

    @property
    def rules(self) -> variants.Variant:
        return variants.VARIANTS[self.variant_id]

    @property
    def players(self) -> list[Player]:
        """The players in turn order. One merged into another at this table stays as they were."""
        return [seat.player for seat in self.seats.all()]

    @property
    def day_in_words(self) -> str:
        """Its date, or "today" or "yesterday" as the club counts them and not the server."""
        recent = {0: gettext("today"), 1: gettext("yesterday")}
        return recent.get((self.club.today() - self.played_on).days) or date_format(self.played_on)

    @property
    def names(self) -> list[str]:
        """The players' names in turn order, no two alike."""
        return [shown_name(name) for name in distinct_names(self.players)]

    @property
    def score(self) -> list[tuple[str, int]]:
        """Each name, with the number of columns claimed."""
        position = self.bookmark().book.position
        return [(name, len(position.columns_of(seat))) for seat, name in enumerate(self.names)]

    @property
    def is_finished(self) -> bool:
        return self.status in (Status.WON, Status.LOGGED)

    @property
    def is_rated(self) -> bool:
        """As it was started, until it has a play, which then has the last word."""
        return self.play.rated if self.play else self.rated

    @property
    def result(self) -> Play | None:
        return self.play if self.is_finished and self.play and not self.play.is_deleted else None

    @property
    def running_rematch(self) -> "LiveGame | None":
        return self.rematch if self.rematch and self.rematch.status == Status.PLAYING else None

    @property
    def stamp(self) -> str:
        """A text that differs whenever the game would look different.

        The club's revision stands for the play and the players, which change without the game.
        """
        display = f"{self.hide_odds:d}{self.hide_sums:d}"
        rematch = self.running_rematch.pk if self.running_rematch else 0
        return f"{self.version}.{self.status}.{display}.{rematch}.{self.club.revision}"

    def empty_logbook(self, players: int) -> Logbook:
        """The logbook with which a game of this variant and mode begins."""
        opening = Position.opening(self.rules, players)
        if self.mode == Mode.CLAIMS:
            opening = apply(opening, ClaimsOnly())
        return Logbook(opening, rolls_are_final=self.mode == Mode.APP)

    def logbook(self) -> Logbook:
        """The game as of this row's version, replayed from its stored events."""
        return self._empty_logbook().after_all(self.entries())

    def entries(self) -> list[Entry]:
        """The log as of this row's version, though a later event may have been stored since."""
        contents = self.events.filter(number__lt=self.version).values_list("content", flat=True)
        return [read_entry(content) for content in contents]

    def bookmark(self) -> Bookmark:
        """The game as of this row's version, at the same cost however long its log is."""
        length, mark = self.version - 1, self.known_bookmark
        if not mark and self.fetched_bookmark:
            mark = read_bookmark(self._empty_logbook(), self.fetched_bookmark)
        if not mark or mark.entries != length:
            mark = self.stored_bookmark(length) or self.replayed_bookmarks()[-1]
        self.known_bookmark = mark
        return mark

    def stored_bookmark(self, length: int) -> Bookmark | None:
        """The game after so many events, unless that takes a replay."""
        if not length:
            return Bookmark.at_start(self._empty_logbook())
        record = self.events.filter(number=length).values_list("bookmark", flat=True).first()
        return read_bookmark(self._empty_logbook(), record) if record else None

    def replayed_bookmarks(self) -> list[Bookmark]:
        return bookmarks_of(self._empty_logbook(), self.entries())

    def _empty_logbook(self) -> Logbook:
        return self.empty_logbook(len(self.seats.all()))


class LiveSeat(models.Model):
    game = models.ForeignKey(LiveGame, models.CASCADE, related_name="seats", db_index=False)
    number = models.PositiveSmallIntegerField(_("seat"))
    player = models.ForeignKey(Player, models.RESTRICT, related_name="live_seats")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["game", "number"], name="one_live_seat")]

    def __str__(self) -> str:
        return self.player.name


class LiveEvent(models.Model):
    game = models.ForeignKey(LiveGame, models.CASCADE, related_name="events", db_index=False)
    number = models.PositiveIntegerField(_("number"), help_text=_("The version it answered."))
    content = models.JSONField(_("event"))
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, db_index=False, verbose_name=_("user")
    )
    link = models.ForeignKey(
        AccessLink,
        models.SET_NULL,
        null=True,
        editable=False,
        db_index=False,
        related_name="events",
        verbose_name=_("link"),
    )
    at = models.DateTimeField(_("time"), default=timezone.now)
    # The game after this event, so that nothing need replay the log. Derived, and may be missing.
    bookmark = models.JSONField(null=True, editable=False)

    class Meta:
        ordering = ["number"]
        indexes = [
            models.Index(fields=["link"], condition=Q(link__isnull=False), name="events_by_link")
        ]
        constraints = [
            models.UniqueConstraint(fields=["game", "number"], name="one_event_per_version")
        ]
        verbose_name = _("event")
        verbose_name_plural = _("events")

    def __str__(self) -> str:
        return f"{self.number}: {self.content['type']}"
