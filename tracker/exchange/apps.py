from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ExchangeConfig(AppConfig):
    name = "tracker.exchange"
    verbose_name = _("Imports")

    def ready(self) -> None:
        from tracker.exchange.anonymising import forget_person
        from tracker.exchange.merging import move_player_keys
        from tracker.plays.anonymising import anonymising
        from tracker.plays.writing import players_merged

        anonymising.connect(forget_person)
        players_merged.connect(move_player_keys)
