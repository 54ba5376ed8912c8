from django.utils import timezone

from tracker.feeds.webhooks.managing import add_webhook
from tracker.feeds.webhooks.models import State


def stopped_webhook(club, url="https://site.invalid/hook"):
    """A webhook with a delivery, for tests of other parts. No worker sends to it."""
    webhook = add_webhook(club, url, "json")
    webhook.state, webhook.failures, webhook.failing_since = State.FAILED, 30, timezone.now()
    webhook.save()
    webhook.deliveries.create(type="play.created", status=500, duration_ms=12)
    return webhook
