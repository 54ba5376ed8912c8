from django.apps import AppConfig
from django.db.models.signals import post_save
from django.utils.translation import gettext_lazy as _


class ReviewsConfig(AppConfig):
    name = "tracker.reviews"
    verbose_name = _("Reviews")

    def ready(self) -> None:
        from tracker.live.models import LiveGame
        from tracker.plays.writing import play_restored
        from tracker.reviews import making
        from tracker.work import duties

        post_save.connect(making.follow_game, LiveGame)
        play_restored.connect(making.follow_restored_play)
        title = _("Reviewing games")
        # One at a time, since a second thread would only share the same core.
        duties.register(
            making.DUTY, making.review_due_games, making.waiting_since, title, at_once=1
        )
