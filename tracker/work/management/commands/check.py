from typing import Any

from django.core import checks
from django.core.management.commands import check

from tracker.work.backlog import check_backlog


class Command(check.Command):
    help = "Check the settings, and whether the worker is behind."

    def handle(self, *app_labels: Any, **options: Any) -> None:
        checks.register(check_backlog, "work")  # only here, or `migrate` and others would run it
        super().handle(*app_labels, **options)
