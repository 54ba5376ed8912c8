from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class PracticeConfig(AppConfig):
    name = "tracker.practice"
    verbose_name = _("Practice")

    def ready(self) -> None:
        from tracker.practice import computer, playing, reviewing
        from tracker.work import duties

        duties.register(
            playing.TURNS_DUTY,
            computer.take_due_turns,
            computer.waiting_since,
            _("Playing the computer’s turns"),
            at_once=1,
        )
        duties.register(
            playing.REVIEWS_DUTY,
            reviewing.review_due_games,
            reviewing.waiting_since,
            _("Reviewing practice games"),
            at_once=1,
        )
