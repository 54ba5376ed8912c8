from django.apps import AppConfig


class ExchangeConfig(AppConfig):
    name = "tracker.exchange"

    def ready(self) -> None:
        from tracker.exchange.anonymising import forget_person
        from tracker.exchange.merging import move_player_keys
        from tracker.plays.anonymising import anonymising
        from tracker.plays.writing import players_merged

        anonymising.connect(forget_person)
        players_merged.connect(move_player_keys)
