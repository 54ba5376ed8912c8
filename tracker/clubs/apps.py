from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ClubsConfig(AppConfig):
    name = "tracker.clubs"
    verbose_name = _("Clubs")

    def ready(self) -> None:
        from tracker.backups.restoring import restored
        from tracker.clubs import deleting
        from tracker.clubs.revisions import renew_all_revisions
        from tracker.work import duties

        restored.connect(renew_all_revisions)
        title = _("Clearing away deleted clubs")
        duties.register(deleting.DUTY, deleting.sweep_all, deleting.waiting_since, title, at_once=1)
