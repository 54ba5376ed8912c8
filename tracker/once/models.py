from datetime import timedelta
from typing import Self

from django.conf import settings
from django.db import models
from django.utils import timezone

RECEIPT_LIFETIME = timedelta(days=30)


class ReceiptQuerySet(models.QuerySet["Receipt"]):
    def expired(self) -> Self:
        """The receipts that are too old to keep."""
        return self.filter(at__lt=timezone.now() - RECEIPT_LIFETIME)


class Receipt(models.Model):
    """Proof that a request was carried out. It holds nothing that was typed or shown."""

    key = models.CharField(max_length=64, primary_key=True)
    at = models.DateTimeField(default=timezone.now, db_index=True)
    outcome = models.TextField(blank=True, help_text="Where it led. Empty for a void key.")
    was_confirmed = models.BooleanField(default=False, help_text="Whether a message said so.")
    logged_in = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    login_seal = models.CharField(
        max_length=64, blank=True, help_text="Stops matching when that user's password changes."
    )

    objects = ReceiptQuerySet.as_manager()

    def __str__(self) -> str:
        return self.key
