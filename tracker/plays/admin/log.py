"""The admin's own log, which feeds Recent actions and each object's history."""

from collections.abc import Collection
from typing import Any

from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.dispatch import receiver

from tracker.clubs.models import Player
from tracker.plays.anonymising import anonymising
from tracker.plays.identity import Identity


@receiver(anonymising)
def rename_entries(
    identity: Identity, name: str, accounts: Collection[User], **_signal: Any
) -> None:
    entries = LogEntry.objects.filter(
        content_type=ContentType.objects.get_for_model(Player),
        object_id__in=[str(row.pk) for row in identity.rows],
    )
    entries.filter(user__in=accounts).delete()  # an entry cannot be without its author
    entries.update(object_repr=name)
