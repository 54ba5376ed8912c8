from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class RankingsConfig(AppConfig):
    name = "tracker.rankings"
    verbose_name = _("Rankings")

    def ready(self) -> None:
        from tracker.plays.news import announcing
        from tracker.plays.writing import history_changed
        from tracker.rankings.rating import updating
        from tracker.rankings.statistics import awards
        from tracker.work import duties

        history_changed.connect(updating.update_rankings)
        announcing.connect(awards.announce)
        title = _("Rating plays again")
        duties.register(updating.DUTY, updating.rate_backlogs, updating.waiting_since, title)
