"""Fill the club `crag` with a simulated history. Usage: python -m … PLAYS PLAYERS"""

import sys

import django

django.setup()

from django.db import connection  # noqa: E402

from benchmarks.histories import history  # noqa: E402
from tracker.clubs.models import Club  # noqa: E402
from tracker.plays.checking import check_play  # noqa: E402
from tracker.plays.drafts import PlayDraft, SeatDraft  # noqa: E402
from tracker.plays.roster import Roster  # noqa: E402
from tracker.plays.writing import writing  # noqa: E402
from tracker.storage.bulk import batched  # noqa: E402


def build(plays: int, players: int) -> None:
    club = Club.objects.get(slug="crag")
    roster = Roster(club, [])
    drafts = (
        PlayDraft(
            [
                SeatDraft(name, columns=end.columns, turn_order=end.turn_order)
                for name, end in seats
            ],
            day,
            variant,
        )
        for day, variant, seats in history(plays, players)
    )
    with writing(club, None) as writer:
        for batch in batched(drafts, 1000):
            writer.add_plays([check_play(club, draft, roster=roster) for draft in batch])
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # as autovacuum soon would


if __name__ == "__main__":
    build(*map(int, sys.argv[1:]))
