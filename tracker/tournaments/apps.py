from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class TournamentsConfig(AppConfig):
    name = "tracker.tournaments"
    verbose_name = _("Tournaments")

    def ready(self) -> None:
        from tracker.plays import tables
        from tracker.plays.players import deleting_player
        from tracker.plays.writing import players_merged
        from tracker.tournaments.merging import keep_entrants, move_entries
        from tracker.tournaments.tables import seated_table

        tables.register(seated_table)
        players_merged.connect(move_entries)
        deleting_player.connect(keep_entrants)
