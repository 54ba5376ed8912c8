from datetime import datetime
from typing import Any, Self
from urllib.parse import urlsplit

from django.db import models
from django.db.models import OuterRef, Q, Subquery
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from tracker.clubs.models import Club
from tracker.plays.models import Change

URL_LENGTH = 1000


class Service(models.TextChoices):
    DISCORD = "discord", "Discord"
    SLACK = "slack", "Slack"
    JSON = "json", "JSON"


class State(models.TextChoices):
    ACTIVE = "active", _("On")
    PAUSED = "paused", _("Paused")
    """By a restore."""
    FAILED = "failed", _("Switched off")
    GONE = "gone", _("Gone")
    """The receiver said so."""


class Fault(models.TextChoices):
    """Why no reply came. Never an exception's own text, which may quote the address or a reply."""

    NO_ADDRESS = "no_public_address", _("The name has no public address")
    NO_CONNECTION = "no_connection", _("Could not connect")
    TLS = "tls", _("No trusted secure connection")
    TIMEOUT = "timeout", _("No reply in time")
    BAD_REPLY = "bad_reply", _("The reply was cut off or unreadable")


class WebhookQuerySet(models.QuerySet["Webhook"]):
    def stopped(self) -> Self:
        return self.exclude(state=State.ACTIVE)

    def due(self, now: datetime) -> Any:
        """Those with something to do now, each with `wanted_at`, the time of its cause."""
        unsent = Change.objects.filter(club=OuterRef("club"), number__gt=OuterRef("position"))
        first_unsent = Subquery(unsent.order_by("number").values("at")[:1])
        may_send = Q(state=State.ACTIVE) & (Q(retry_at=None) | Q(retry_at__lte=now))
        has_news = Q(unsent_at__isnull=False) | Q(restored_at__isnull=False) | Q(wake_at__lte=now)
        return (
            self.filter(club__deleted_at=None, busy_until__lte=now)
            .alias(unsent_at=first_unsent)
            .filter(Q(test_asked_at__isnull=False) | (may_send & has_news))
            .annotate(
                wanted_at=Coalesce(
                    "test_asked_at", "retry_at", "restored_at", "unsent_at", "wake_at"
                )
            )
        )


class Webhook(models.Model):
    """An address that is told of a club's changes. Owners change it through `managing`."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="webhooks", verbose_name=_("club"))
    kind = models.CharField(_("kind"), max_length=10, choices=Service)
    url = models.CharField(_("address"), max_length=URL_LENGTH, editable=False)
    secret = models.CharField(max_length=100, blank=True, editable=False)
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    state = models.CharField(_("state"), max_length=10, choices=State, default=State.ACTIVE)

    # What is still to be sent.
    position = models.PositiveBigIntegerField(default=0, help_text="The last change dealt with.")
    test_asked_at = models.DateTimeField(null=True)
    restored_at = models.DateTimeField(null=True, help_text="Until the receiver has been told.")
    recapped_through = models.DateField(null=True)
    crowned_through = models.DateField(null=True)
    wake_at = models.DateTimeField(null=True, help_text="When a morning's post may be due.")

    # When it may be sent.
    failures = models.PositiveIntegerField(_("failures in a row"), default=0)
    failing_since = models.DateTimeField(_("failing since"), null=True)
    retry_at = models.DateTimeField(_("next try"), null=True)
    # A worker's lease, or a chat's rest. Every step changes it, so it is the row's version too.
    busy_until = models.DateTimeField(default=timezone.now)

    objects = WebhookQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        verbose_name = _("webhook")
        verbose_name_plural = _("webhooks")

    def __str__(self) -> str:
        return gettext("%(kind)s at %(host)s") % {
            "kind": Service(self.kind).label,
            "host": self.host,
        }

    def get_absolute_url(self) -> str:
        return reverse("webhook", args=[self.club.slug, self.pk])

    @property
    def is_chat(self) -> bool:
        return self.kind != Service.JSON

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    @property
    def shown_url(self) -> str | None:
        """A chat's address is its password."""
        return None if self.is_chat else self.url

    @property
    def is_final(self) -> bool:
        """Discord bans senders who go on using a webhook that it has deleted."""
        return self.state == State.GONE and self.kind == Service.DISCORD


class Delivery(models.Model):
    """One attempt, with nothing of what was sent or answered but the status."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    type = models.CharField(_("event"), max_length=40)
    at = models.DateTimeField(_("time"), default=timezone.now)
    status = models.PositiveSmallIntegerField(_("status"), null=True)
    fault = models.CharField(_("fault"), max_length=20, choices=Fault, blank=True)
    duration_ms = models.PositiveIntegerField(_("milliseconds"))

    class Meta:
        ordering = ["-id"]
        verbose_name = _("delivery")
        verbose_name_plural = _("deliveries")

    def __str__(self) -> str:
        return self.type

    @property
    def succeeded(self) -> bool:
        return self.status is not None and 200 <= self.status < 300

    @property
    def is_redirect(self) -> bool:
        return self.status is not None and 300 <= self.status < 400
