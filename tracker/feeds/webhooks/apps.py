from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class WebhooksConfig(AppConfig):
    name = "tracker.feeds.webhooks"
    verbose_name = _("Webhooks")

    def ready(self) -> None:
        from tracker.backups.restoring import restored
        from tracker.feeds.webhooks import couriers, managing
        from tracker.plays.writing import changes_logged
        from tracker.work import duties

        changes_logged.connect(couriers.wake)
        restored.connect(managing.pause_all)
        title = _("Sending webhooks")
        duties.register(
            couriers.DUTY, couriers.dispatch, couriers.waiting_since, title, at_once=1, every=1
        )
