import json
from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from tracker.clubs.management.base import TopoutCommand, club_named
from tracker.rankings.filters import Selection
from tracker.rankings.leaderboard import leaderboard


class Command(TopoutCommand):
    help = "Print a club's leaderboard."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--club", required=True, metavar="SLUG")
        parser.add_argument("--json", action="store_true", help="the API's JSON, with all rows")

    def handle(self, **options: Any) -> None:
        club = club_named(options["club"])
        selection = Selection({}, club.plays.all(), club=club)
        selection.is_valid()
        rows = leaderboard(selection).rows
        if options["json"]:
            self.stdout.write(
                json.dumps(
                    {
                        "results": [
                            asdict(row) | {"losses": row.losses, "win_rate": row.win_rate}
                            for row in rows
                        ],
                        "next": None,
                    }
                )
            )
            return
        for row in rows:
            self.stdout.write(f"{row.rank:4}  {row.name:20} {row.wins:4} {row.losses:4}")
