from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from tracker.clubs.management.base import TopoutCommand, club_named
from tracker.clubs.models import Club
from tracker.rankings.rating.updating import rebuild_rankings
from tracker.rankings.rating.verifying import first_difference


class Command(TopoutCommand):
    help = "Work the ratings and standings out again from the plays."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--club", metavar="SLUG", help="default: every club")
        parser.add_argument(
            "--check", action="store_true", help="change nothing; fail if stored values differ"
        )

    def handle(self, *, club: str | None, check: bool, **options: Any) -> None:
        faults = []
        for one in [club_named(club)] if club else Club.objects.all():
            if not check:
                rebuild_rankings(one)
                self.stdout.write(f"{one.slug}: rebuilt.")
            elif difference := first_difference(one):
                faults.append(f"In {one.slug}, {difference} differ from what the plays give.")
            else:
                self.stdout.write(f"{one.slug}: the stored rankings match the plays.")
        if faults:
            raise CommandError(" ".join([*faults, "Run rebuild_rankings without --check."]))
