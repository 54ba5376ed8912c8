import secrets
from datetime import date, datetime, timedelta
from typing import Any, ClassVar, Self
from uuid import uuid4
from zoneinfo import ZoneInfo

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tracker.clubs.fields import KeyField
from tracker.clubs.text import (
    NAME_LENGTH,
    clean_name,
    is_anonymous,
    name_key,
    sort_key,
    spelling_key,
)
from tracker.clubs.zones import time_zones

INVITATION_LIFETIME = timedelta(days=7)


def random_key() -> str:
    return secrets.token_hex(8)


def invitation_key() -> str:
    return secrets.token_urlsafe(18)


def invitation_expiry() -> datetime:
    return timezone.now() + INVITATION_LIFETIME


def validate_time_zone(name: str) -> None:
    if name not in time_zones():
        message = _("%(name)s is not a time zone. Use a name such as Europe/Lisbon.")
        raise ValidationError(message, code="invalid", params={"name": name})


def languages() -> list[tuple[str, str]]:
    """A function, so that adding a language needs no migration."""
    return list(settings.LANGUAGES)


class Role(models.TextChoices):
    MEMBER = "member", _("Member")
    OWNER = "owner", _("Owner")


class Measure(models.TextChoices):
    RATING = "rating", _("Rating")
    WINS_ABOVE_EXPECTED = "wins_above_expected", _("Wins above expectation")
    WINS = "wins", _("Wins")
    WIN_RATE = "win_rate", _("Win rate")


class ClubQuerySet(models.QuerySet["Club"]):
    def visible_to(self, user: User | AnonymousUser) -> Self:
        joined = Membership.objects.filter(user_id=user.pk or 0).values("club")
        return self.filter(Q(is_public=True) | Q(pk__in=joined))


class PresentClubManager(models.Manager["Club"]):
    def get_queryset(self) -> models.QuerySet["Club"]:
        return super().get_queryset().filter(deleted_at=None)


class Club(models.Model):
    name = models.CharField(_("name"), max_length=NAME_LENGTH)
    sort_key = KeyField(derive=sort_key)
    slug = models.CharField(
        _("short name"),
        max_length=50,
        unique=True,
        validators=[
            RegexValidator(
                r"^[a-z0-9][a-z0-9_-]*\Z",
                _("A short name has only lower-case letters, digits and hyphens."),
            )
        ],
        help_text=_("Part of the club's web address."),
    )
    timezone = models.CharField(
        _("time zone"),
        max_length=64,
        default="UTC",
        validators=[validate_time_zone],
        help_text=_("Decides which day “today” is."),
    )
    language = models.CharField(
        _("language of chat posts"),
        max_length=10,
        choices=languages,
        default="en-gb",
        help_text=_("Pages are in each reader's own language."),
    )
    is_public = models.BooleanField(
        _("public"),
        default=False,
        help_text=_("Anyone can see results, but not notes, locations, history or usernames."),
    )
    is_simulated = models.BooleanField(_("simulated"), default=False, editable=False)
    ranked_by = models.CharField(
        _("rank the leaderboard by"), max_length=20, choices=Measure, default=Measure.RATING
    )
    seasons_ranked_by = models.CharField(
        _("rank seasons by"), max_length=20, choices=Measure, default=Measure.WINS_ABOVE_EXPECTED
    )
    champion_min_plays = models.PositiveSmallIntegerField(
        _("plays needed to be a season's champion"), default=5
    )
    # Random rather than counted, so that no rollback or restore can bring a value back.
    revision = models.CharField(max_length=16, default=random_key, editable=False)

    # Set at once, while its rows go a few at a time.
    deleted_at = models.DateTimeField(null=True, editable=False)

    objects = PresentClubManager.from_queryset(ClubQuerySet)()
    with_deleted: ClassVar[models.Manager["Club"]] = models.Manager()

    class Meta:
        ordering = ["sort_key", "id"]
        verbose_name = _("club")
        verbose_name_plural = _("clubs")

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.revision = random_key()
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("leaderboard", args=[self.slug])

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        """Delete the club with all that it holds, in little memory and with short locks."""
        from tracker.clubs.deleting import delete_club  # which needs these models

        return delete_club(self)

    def clean(self) -> None:
        if self.name:
            self.name = clean_name(self.name)

    def today(self) -> date:
        return timezone.localdate(timezone=ZoneInfo(self.timezone))


class MembershipQuerySet(models.QuerySet["Membership"]):
    def owners(self) -> Self:
        """Those who can run the club, which a deactivated account cannot."""
        return self.filter(role=Role.OWNER, user__is_active=True)


class Membership(models.Model):
    club = models.ForeignKey(Club, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships", verbose_name=_("user")
    )
    role = models.CharField(_("role"), max_length=10, choices=Role, default=Role.MEMBER)

    objects = MembershipQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["club", "user"], name="one_membership")]
        verbose_name = _("membership")
        verbose_name_plural = _("memberships")

    def __str__(self) -> str:
        return _("%(user)s in %(club)s") % {"user": self.user, "club": self.club}


class PlayerQuerySet(models.QuerySet["Player"]):
    def regulars(self) -> Self:
        return self.filter(is_guest=False)

    def active(self) -> Self:
        return self.filter(is_guest=False, is_retired=False)


class PresentPlayerManager(models.Manager["Player"]):
    def get_queryset(self) -> models.QuerySet["Player"]:
        return super().get_queryset().filter(is_removed=False)


class Player(models.Model):
    """A name in a club. A play can add one; `tracker.plays.players` changes and merges them."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="players", verbose_name=_("club"))
    uuid = models.UUIDField(default=uuid4, editable=False)
    name = models.CharField(_("name"), max_length=NAME_LENGTH)
    name_key = KeyField(derive=name_key)
    spelling_key = KeyField(derive=spelling_key)
    sort_key = KeyField(derive=sort_key)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="players",
        verbose_name=_("account"),
    )
    # So that anonymising someone who has left still finds what they logged.
    former_user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, editable=False, related_name="+"
    )
    is_guest = models.BooleanField(_("guest"), default=False, editable=False)
    is_retired = models.BooleanField(
        _("retired"), default=False, help_text=_("Off the leaderboard and the pickers.")
    )
    # A deleted or merged player's row stays, because history still refers to it.
    is_removed = models.BooleanField(default=False, editable=False)
    merged_into = models.ForeignKey(
        "self", models.CASCADE, null=True, editable=False, related_name="former_selves"
    )

    objects = PresentPlayerManager.from_queryset(PlayerQuerySet)()
    with_removed: ClassVar[models.Manager["Player"]] = models.Manager()

    class Meta:
        indexes = [models.Index(fields=["club", "name_key"], name="player_by_name")]
        constraints = [
            # With the spelling, because 1.0.0 let O'Dell and O’Dell be two. They stay two.
            models.UniqueConstraint(
                fields=["club", "name_key", "spelling_key"],
                condition=Q(is_guest=False, is_removed=False),
                name="one_player_per_name",
            ),
            models.UniqueConstraint(fields=["club", "uuid"], name="one_player_per_uuid"),
            models.UniqueConstraint(fields=["club", "user"], name="one_player_per_account"),
        ]
        verbose_name = _("player")
        verbose_name_plural = _("players")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("player", args=[self.club.slug, self.pk])

    @property
    def is_anonymised(self) -> bool:
        return is_anonymous(self.name)


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def usable(self) -> Self:
        # Using such a link removes a member, which a former owner may no longer do.
        by_an_owner = Membership.objects.owners().filter(
            club=models.OuterRef("club"), user=models.OuterRef("created_by")
        )
        return self.filter(
            Q(replaces=None) | models.Exists(by_an_owner), expires_at__gt=timezone.now()
        )


class Invitation(models.Model):
    """A link that lets anyone who has it join, until it expires or is deleted.

    One that `replaces` a membership works once, since that membership goes when it is used.
    """

    club = models.ForeignKey(Club, models.CASCADE, related_name="invitations")
    key = models.CharField(max_length=40, unique=True, default=invitation_key, editable=False)
    expires_at = models.DateTimeField(_("expires"), default=invitation_expiry)
    label = models.CharField(_("label"), max_length=NAME_LENGTH, blank=True)
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, editable=False, related_name="+"
    )
    # Null for a link made by 1.0.0, which did not count its uses either.
    created_at = models.DateTimeField(_("created"), null=True, default=timezone.now, editable=False)
    times_used = models.PositiveIntegerField(default=0, editable=False)
    # Not the player, who may be merged or anonymised before the link is used.
    replaces = models.OneToOneField(
        Membership, models.CASCADE, null=True, editable=False, related_name="replacement"
    )

    objects = InvitationQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Invitation to {self.club}"

    def get_absolute_url(self) -> str:
        return reverse("join", args=[self.key])


class LinkAccess(models.TextChoices):
    VIEW = "view", _("View")
    LOG = "log", _("View and log")


class AccessLinkQuerySet(models.QuerySet["AccessLink"]):
    def live(self) -> Self:
        return self.filter(revoked_at=None, expires_at__gt=timezone.now())

    def for_the_club(self) -> Self:
        return self.filter(table=None)

    def for_tables(self) -> Self:
        return self.exclude(table=None)


class AccessLink(models.Model):
    """Lets its holders in without an account. `tracker.clubs.access_links` makes and ends them."""

    club = models.ForeignKey(
        Club, models.CASCADE, related_name="access_links", verbose_name=_("club")
    )
    access = models.CharField(_("access"), max_length=10, choices=LinkAccess)
    table = models.PositiveBigIntegerField(_("tournament table"), null=True, editable=False)
    label = models.CharField(_("label"), max_length=NAME_LENGTH, blank=True)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        editable=False,
        related_name="+",
        verbose_name=_("made by"),
    )
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)
    expires_at = models.DateTimeField(_("expires"))
    revoked_at = models.DateTimeField(_("revoked"), null=True, editable=False)

    objects = AccessLinkQuerySet.as_manager()

    class Meta:
        verbose_name = _("access link")
        verbose_name_plural = _("access links")

    def __str__(self) -> str:
        if self.label:
            return _("Link “%(label)s”") % {"label": self.label}
        return _("Link %(number)s") % {"number": self.pk}

    @property
    def is_live(self) -> bool:
        return not self.revoked_at and self.expires_at > timezone.now()

    @property
    def lets_log(self) -> bool:
        return self.access == LinkAccess.LOG

    @property
    def destination(self) -> str:
        """Where opening it leads."""
        if self.table is None:
            return self.club.get_absolute_url()
        return reverse("tournament-table", args=[self.club.slug, self.table])


class Token(models.Model):
    """An API token. Only a digest of the secret is kept."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens", verbose_name=_("user")
    )
    label = models.CharField(_("what it is for"), max_length=NAME_LENGTH, blank=True)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    read_only = models.BooleanField(_("read-only"), default=False)
    club = models.ForeignKey(
        Club, models.CASCADE, null=True, blank=True, verbose_name=_("limited to")
    )
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)

    class Meta:
        verbose_name = _("token")
        verbose_name_plural = _("tokens")

    def __str__(self) -> str:
        return self.label or _("Token %(id)s") % {"id": self.pk}
