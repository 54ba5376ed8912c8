from django.apps import AppConfig


class ExchangeConfig(AppConfig):
    name = "tracker.exchange"

    def ready(self) -> None:
        from tracker.exchange.anonymising import forget_person
        from tracker.plays.anonymising import anonymising

        anonymising.connect(forget_person)
