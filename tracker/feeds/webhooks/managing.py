"""What an owner does with a webhook. Pages, the admin and the API all come here."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_variables

from tracker.clubs.membership import lock_club
from tracker.clubs.models import Club
from tracker.clubs.text import refusal
from tracker.feeds.webhooks import mornings
from tracker.feeds.webhooks.addresses import clean_url, target_of
from tracker.feeds.webhooks.couriers import DUTY
from tracker.feeds.webhooks.events import new_secret
from tracker.feeds.webhooks.models import Service, State, Webhook
from tracker.feeds.webhooks.retries import HEALTHY
from tracker.feeds.webhooks.steps import last_change
from tracker.plays.models import Change
from tracker.work.duties import nudge

MOST_WEBHOOKS = 10
_SERVICE_AT = {
    "discord.com": Service.DISCORD,
    "discordapp.com": Service.DISCORD,
    "slack.com": Service.SLACK,
}


@sensitive_variables()
@transaction.atomic
def add_webhook(club: Club, url: str, kind: str) -> Webhook:
    """Add a webhook, which is told of what happens from now on."""
    webhook = Webhook(club=club, url=clean_url(url), kind=Service(kind))
    _check_service(webhook)
    lock_club(club)
    # A program may be added again, since that is how its secret is changed.
    if webhook.is_chat and club.webhooks.filter(kind=webhook.kind, url=webhook.url).exists():
        message = _("That chat is already connected. Every post would appear twice.")
        raise refusal("url", "already_connected", message)
    if club.webhooks.count() >= MOST_WEBHOOKS:
        message = _("A club can have up to %(limit)d webhooks. Remove one first.")
        raise ValidationError(message, code="too_many", params={"limit": MOST_WEBHOOKS})
    webhook.position = last_change(club)
    values = mornings.starting_now(club) if webhook.is_chat else {"secret": new_secret()}
    for name, value in values.items():
        setattr(webhook, name, value)
    webhook.save()
    return webhook


def _check_service(webhook: Webhook) -> None:
    """With the wrong kind, a chat's address would be shown, and its pings not stopped."""
    domain = ".".join(target_of(webhook.url).host.rstrip(".").split(".")[-2:])
    if (service := _SERVICE_AT.get(domain)) and service != webhook.kind:
        message = _("That address belongs to %(service)s, so choose %(service)s.")
        raise refusal("kind", "wrong_kind", message % {"service": service.label})


@transaction.atomic
def ask_for_test(webhook: Webhook) -> None:
    """Have the worker send a test, ahead of anything that waits, and whatever the state."""
    if _locked(webhook) and not webhook.test_asked_at:
        _check_usable(webhook)
        _set(webhook, {"test_asked_at": timezone.now()})


@transaction.atomic
def resume(webhook: Webhook) -> None:
    """Switch a webhook on, to go on from where it stopped. One that is failing is tried now."""
    if _locked(webhook):
        _check_usable(webhook)
        values: dict[str, Any] = {"retry_at": None}
        if webhook.state != State.ACTIVE:
            values |= HEALTHY | {"state": State.ACTIVE}
            if webhook.is_chat and webhook.restored_at:  # the original may have posted those
                values |= mornings.starting_now(webhook.club)
        _set(webhook, values)


@transaction.atomic
def remove(webhook: Webhook) -> None:
    if _locked(webhook):  # or a delivery could be added between deleting those and this
        Webhook.objects.filter(pk=webhook.pk).delete()


def pause_all(**signal: Any) -> None:
    """After a restore. The original may still be running, and has sent what the backup holds."""
    now = timezone.now()
    last = Change.objects.filter(club=OuterRef("club")).order_by("-number").values("number")[:1]
    Webhook.objects.filter(state=State.ACTIVE).update(state=State.PAUSED, **HEALTHY)
    Webhook.objects.update(
        position=Coalesce(Subquery(last), 0), restored_at=now, test_asked_at=None, busy_until=now
    )


def _locked(webhook: Webhook) -> bool:
    """Lock the webhook and read it again. False if it has been removed."""
    try:
        webhook.refresh_from_db(from_queryset=Webhook.objects.select_for_update())
    except Webhook.DoesNotExist:
        return False
    return True


def _check_usable(webhook: Webhook) -> None:
    if webhook.is_final:
        message = _("Discord has deleted this webhook. Remove it here, and add a new one.")
        raise ValidationError(message, code="gone")


def _set(webhook: Webhook, values: dict[str, Any]) -> None:
    for name, value in values.items():
        setattr(webhook, name, value)
    webhook.save(update_fields=values)
    nudge(DUTY)
