"""Seasons, and what is derived from the plays. Only `rating.updating` writes the latter."""

from collections.abc import Sequence
from typing import Any
from uuid import uuid4

from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tracker.clubs.models import Club, Player
from tracker.clubs.text import NAME_LENGTH
from tracker.plays.models import Play
from tracker.rankings.method import deviation_of, rating_of

UNKNOWN_TURN = 0
DATES_REVERSED = _("A season cannot end before it starts.")


class Season(models.Model):
    """Changed only through `tracker.rankings.seasons`."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="seasons", verbose_name=_("club"))
    name = models.CharField(_("name"), max_length=NAME_LENGTH)
    starts_on = models.DateField(_("first day"))
    ends_on = models.DateField(_("last day"))

    leaders: Sequence[Any] = ()
    """Leaderboard rows, filled in by `tracker.rankings.statistics.champions`."""
    title_note = ""
    """Why nobody leads, or why the leaders are not first in the table. Filled in likewise."""

    class Meta:
        ordering = ["-starts_on", "-id"]
        constraints = [
            models.CheckConstraint(
                condition=Q(ends_on__gte=F("starts_on")),
                name="season_dates",
                violation_error_message=DATES_REVERSED,
            )
        ]
        verbose_name = _("season")
        verbose_name_plural = _("seasons")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("leaderboard", args=[self.club.slug], query={"season": self.pk})

    @property
    def finished(self) -> bool:
        return self.ends_on < self.club.today()

    @property
    def champions(self) -> Sequence[Any]:
        return self.leaders if self.finished else []


class ProgressFields(models.Model):
    """A player's state after a play: `rating.tallies.Progress`, stored."""

    played_on = models.DateField()
    number = models.IntegerField()
    mean = models.FloatField()
    variance = models.FloatField()
    peak = models.FloatField()
    streak = models.IntegerField()
    best_streak = models.IntegerField()

    class Meta:
        abstract = True

    @property
    def rating(self) -> float:
        return rating_of(self.mean)

    @property
    def deviation(self) -> float:
        return deviation_of(self.variance)


class RatedSeat(ProgressFields):
    """A seat with its rating, and a copy of its facts so that statistics need no join.

    Within a play, ids rise by place. They say nothing about the order of plays.
    """

    club = models.ForeignKey(Club, models.CASCADE, related_name="rated_seats", db_index=False)
    # These go when their club does; a cascade of their own would only slow that down.
    play = models.ForeignKey(Play, models.DO_NOTHING, related_name="rated_seats", db_index=False)
    player = models.ForeignKey(
        Player, models.DO_NOTHING, related_name="rated_seats", db_index=False
    )
    position = models.IntegerField()
    variant = models.CharField(max_length=50)
    player_count = models.SmallIntegerField()
    places_known = models.BooleanField()
    all_listed = models.BooleanField(help_text="Every seat of the play says which columns.")
    is_guest = models.BooleanField()
    winner = models.BooleanField()
    place = models.SmallIntegerField()
    columns_claimed = models.SmallIntegerField(null=True)
    column_mask = models.SmallIntegerField(null=True)
    turn_order = models.SmallIntegerField(null=True)
    win_chance = models.FloatField()
    rating_change = models.FloatField()

    class Meta:
        indexes = [
            models.Index(fields=["club", "played_on", "position"], name="rated_by_moment"),
            models.Index(fields=["play", "player", "place"], name="rated_by_seat"),
            # With all that a filtered leaderboard sums, so that it reads nothing else.
            models.Index(
                fields=[
                    *("player", "played_on", "number", "variant", "player_count"),
                    *("winner", "places_known", "place", "columns_claimed", "play"),
                ],
                name="rated_by_player_and_day",
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["player", "number"], name="one_rating_per_number"),
        ]

    def __str__(self) -> str:
        return f"Player {self.player_id} in play {self.play_id}"


class Standing(ProgressFields):
    """A regular player's latest state, and `rating.tallies.Totals` over all plays."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True)
    club = models.ForeignKey(Club, models.CASCADE, related_name="standings")
    plays = models.IntegerField()
    wins = models.IntegerField()
    expected_twelfths = models.IntegerField()
    placed = models.IntegerField()
    place_total = models.IntegerField()
    counted = models.IntegerField()
    column_total = models.IntegerField()
    listed = models.IntegerField()
    places = models.JSONField()
    columns = models.JSONField()

    class Meta:
        verbose_name_plural = _("leaderboard")

    def __str__(self) -> str:
        return f"Standing of player {self.pk}"


class Matchup(models.Model):
    """One player's record against another. Each pair has a row in both directions."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="matchups")
    player = models.ForeignKey(Player, models.DO_NOTHING, related_name="+", db_index=False)
    opponent = models.ForeignKey(
        Player, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )
    plays = models.IntegerField()
    wins = models.IntegerField()
    losses = models.IntegerField()
    ahead = models.IntegerField()
    behind = models.IntegerField()
    order_unknown = models.IntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["player", "opponent", "club"], name="one_matchup")
        ]

    def __str__(self) -> str:
        return f"Player {self.player_id} against {self.opponent_id}"


class ColumnTally(models.Model):
    """How many seats ended with exactly these columns."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="column_tallies", db_index=False)
    column_mask = models.SmallIntegerField()
    all_listed = models.BooleanField()
    winner = models.BooleanField()
    seats = models.IntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["club", "column_mask", "all_listed", "winner"], name="one_column_tally"
            )
        ]

    def __str__(self) -> str:
        return f"{self.seats} seats with columns {self.column_mask:b}"


class TurnTally(models.Model):
    """How many seats won, or lost, from one place in the turn order."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="turn_tallies", db_index=False)
    player_count = models.SmallIntegerField()
    turn = models.SmallIntegerField(help_text="UNKNOWN_TURN, since null cannot be part of a key.")
    winner = models.BooleanField()
    seats = models.IntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["club", "player_count", "turn", "winner"], name="one_turn_tally"
            )
        ]

    def __str__(self) -> str:
        return f"{self.seats} seats going {self.turn} of {self.player_count}"


class Award(models.Model):
    """A player's trophy, and the first play that earned it."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="awards", db_index=False)
    player = models.ForeignKey(Player, models.DO_NOTHING, related_name="+", db_index=False)
    trophy = models.CharField(max_length=30, help_text="A slug in `trophies.TROPHIES`.")
    play = models.ForeignKey(Play, models.DO_NOTHING, related_name="+")
    played_on = models.DateField()
    position = models.IntegerField()

    class Meta:
        indexes = [
            models.Index(fields=["club", "trophy", "played_on", "position"], name="first_holders")
        ]
        constraints = [models.UniqueConstraint(fields=["player", "trophy"], name="one_of_each")]

    def __str__(self) -> str:
        return f"{self.trophy} of player {self.player_id}"


class Backlog(models.Model):
    """A change to a club's plays that the rated tables do not show yet."""

    # Random, so that a restore cannot hand one that is being worked on to another change.
    id = models.UUIDField(primary_key=True, default=uuid4)
    club = models.ForeignKey(Club, models.CASCADE, related_name="backlog")
    played_on = models.DateField(help_text="With `position`, the earliest changed moment.")
    position = models.IntegerField()
    plays = models.JSONField(null=True, help_text="Their ids; null for all from that moment on.")
    at = models.DateTimeField(default=timezone.now)
    is_awaited = models.BooleanField(
        default=False, help_text="Whoever made the change waits for it to be rated."
    )
    taken_at = models.DateTimeField(null=True, help_text="When work on it last began.")

    def __str__(self) -> str:
        return f"Plays of club {self.club_id} from {self.played_on}"
