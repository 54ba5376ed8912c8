from typing import Any

from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _

from games.variants import VARIANTS
from tracker.storage.lock_timeouts import limit_lock_waits
from tracker.storage.write_queue import queue_sqlite_writers


class PlaysConfig(AppConfig):
    name = "tracker.plays"
    verbose_name = _("Plays")

    def ready(self) -> None:
        post_migrate.connect(seed_variants, sender=self)
        connection_created.connect(queue_sqlite_writers)
        connection_created.connect(limit_lock_waits)


def seed_variants(sender: AppConfig, **kwargs: Any) -> None:
    """Keep a row for each variant that `games` knows, as Django does for content types."""
    try:
        model = kwargs["apps"].get_model("plays.Variant") if "apps" in kwargs else None
    except LookupError:  # migrated back to before the table
        return
    for order, variant in enumerate(VARIANTS.values()):
        (model or sender.get_model("Variant"))._default_manager.update_or_create(
            slug=variant.slug, defaults={"name": variant.name, "order": order}
        )
