from django.apps import AppConfig


class WorkConfig(AppConfig):
    name = "tracker.work"
