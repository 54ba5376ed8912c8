import json
from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from tracker.api.leaderboard import leaderboard_document
from tracker.clubs.management.base import TopoutCommand, club_named
from tracker.rankings.filters import LeaderboardFilter
from tracker.rankings.leaderboard import Row, table_of
from tracker.rankings.rating.updating import catch_up
from tracker.rankings.rounding import percentage, rounded


class Command(TopoutCommand):
    help = "Print a club's leaderboard."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--club", required=True, metavar="SLUG")
        parser.add_argument("--json", action="store_true", help="the API's JSON, with all rows")

    def handle(self, **options: Any) -> None:
        selection = LeaderboardFilter(club=club_named(options["club"]))
        catch_up(selection.club)
        board = table_of(selection)
        rows = list(board.rows)
        if options["json"]:
            self.stdout.write(json.dumps(leaderboard_document(selection, board, rows, None)))
        else:
            self.stdout.write("\n".join(_table(rows)) if rows else "No plays yet.")


def _table(rows: list[Row]) -> Iterator[str]:
    width = max(len("Player"), *(len(row.name) for row in rows))
    yield f"Rank  {'Player':{width}}      Rating    Won   Lost  Win rate  Above expected"
    for row in rows:
        yield (
            f"{row.rank:4}  {row.name:{width}}  {rounded(row.rating):5} ±{rounded(row.deviation):3}"
            f" {row.wins:6} {row.losses:6} {percentage(row.win_rate or 0):>9}"
            f" {rounded(row.wins_above_expected, 1):+15}{'  provisional' * row.provisional}"
        )
