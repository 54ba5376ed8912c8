from django.apps import AppConfig
from django.utils.autoreload import autoreload_started

from tracker.site.development_server import watch_static_files


class SiteConfig(AppConfig):
    name = "tracker.site"

    def ready(self) -> None:
        autoreload_started.connect(watch_static_files)
