from django.apps import AppConfig


class RankingsConfig(AppConfig):
    name = "tracker.rankings"

    def ready(self) -> None:
        from tracker.plays.writing import history_changed
        from tracker.rankings.rating.updating import update_rankings

        history_changed.connect(update_rankings)
