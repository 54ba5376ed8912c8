from typing import Any

from django.core.management import CommandError

from tracker.clubs.management.base import TopoutCommand
from tracker.clubs.models import Club
from tracker.site.demo import SLUG, create_demo


class Command(TopoutCommand):
    help = "Add a public club with a year of simulated plays."

    def handle(self, **options: Any) -> None:
        club = Club.objects.filter(slug=SLUG).first() or create_demo()
        if not club.is_simulated:
            raise CommandError(f"A real club already has the short name {SLUG!r}.")
        self.stdout.write(f"The simulated club is at {club.get_absolute_url()}")
