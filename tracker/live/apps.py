from django.apps import AppConfig


class LiveConfig(AppConfig):
    name = "tracker.live"

    def ready(self) -> None:
        from tracker.live.anonymising import forget_accounts, trace_guests
        from tracker.live.scoring import yield_to_play
        from tracker.plays.anonymising import anonymising
        from tracker.plays.identity import tracing
        from tracker.plays.writing import play_restored

        play_restored.connect(yield_to_play)
        tracing.connect(trace_guests)
        anonymising.connect(forget_accounts)
