from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class LiveConfig(AppConfig):
    name = "tracker.live"
    verbose_name = _("Live games")

    def ready(self) -> None:
        from tracker.live.anonymising import forget_accounts, trace_guests
        from tracker.live.merging import move_live_seats
        from tracker.live.scoring import yield_to_play
        from tracker.plays.anonymising import anonymising
        from tracker.plays.identity import tracing
        from tracker.plays.writing import play_restored, players_merged

        play_restored.connect(yield_to_play)
        players_merged.connect(move_live_seats)
        tracing.connect(trace_guests)
        anonymising.connect(forget_accounts)
