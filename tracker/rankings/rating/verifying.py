"""Compare the stored rankings with a replay from the first play, changing nothing but a backlog."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest

from tracker.clubs.models import Club
from tracker.rankings.rating.replay import BEGINNING, RATED_FIELDS, plays_since, rate
from tracker.rankings.rating.tables import TOTALS, TotalsTable, Values
from tracker.rankings.rating.tallies import Tallies
from tracker.rankings.rating.updating import catch_up
from tracker.storage.snapshots import snapshot

_PLAY = RATED_FIELDS.index("play")


def first_difference(club: Club) -> str | None:
    """What is stored wrongly, in words; None if nothing is."""
    catch_up(club)
    with snapshot():
        return next(iter([*_differences(club)]), None)


def _differences(club: Club) -> Iterator[str]:
    tallies = Tallies()
    replayed = (seat.row for play in plays_since(club, BEGINNING) for seat in rate(play, tallies))
    stored = club.rated_seats.order_by("played_on", "position", "pk").values_list(*RATED_FIELDS)
    for right, found in zip_longest(replayed, stored.iterator()):
        if right != found:
            yield f"the ratings of play {(right or found)[_PLAY]}"
            return
    for table in TOTALS:
        stored = table.of(club).values_list(*table.key, *table.values)
        if _by_key(table, stored) != _by_key(table, table.rows(tallies)):
            yield table.title


def _by_key(table: TotalsTable, rows: Iterable[Values]) -> dict[Values, Values]:
    return {row[: len(table.key)]: row for row in rows}
