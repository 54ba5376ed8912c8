from django.apps import AppConfig
from django.utils.autoreload import autoreload_started
from django.utils.translation import gettext_lazy as _


class WorkConfig(AppConfig):
    name = "tracker.work"

    def ready(self) -> None:
        from tracker.backups.restoring import restored
        from tracker.work import daily_backup, duties
        from tracker.work.supervising import start_with_reloader

        duties.register(
            "daily-backup", daily_backup.save_if_due, daily_backup.due_since, _("The daily backup")
        )
        restored.connect(duties.nudge_all)
        autoreload_started.connect(start_with_reloader)
