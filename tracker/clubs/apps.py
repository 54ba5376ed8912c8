from django.apps import AppConfig


class ClubsConfig(AppConfig):
    name = "tracker.clubs"

    def ready(self) -> None:
        from tracker.backups.restoring import restored
        from tracker.clubs.revisions import renew_all_revisions

        restored.connect(renew_all_revisions)
