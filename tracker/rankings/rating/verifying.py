"""Compare the stored rankings with a replay from the first play, changing nothing."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from django.db.models import Manager

from tracker.clubs.models import Club
from tracker.rankings.rating import updating
from tracker.rankings.rating.replay import BEGINNING, RATED_FIELDS, plays_since, rate
from tracker.rankings.rating.tallies import RIVALRY_FIELDS, Tallies
from tracker.storage.snapshots import snapshot

_PLAY = RATED_FIELDS.index("play")


def first_difference(club: Club) -> str | None:
    """What is stored wrongly, in words; None if nothing is."""
    with snapshot():
        return next(iter([*_differences(club)]), None)


def _differences(club: Club) -> Iterator[str]:
    tallies = Tallies()
    replayed = (row for play in plays_since(club, BEGINNING) for row in rate(play, tallies))
    stored = club.rated_seats.order_by("played_on", "position", "pk").values_list(*RATED_FIELDS)
    for right, found in zip_longest(replayed, stored.iterator()):
        if right != found:
            yield f"the ratings of play {(right or found)[_PLAY]}"
            return
    standings = {
        (player,): (*progress, *updating.totals_values(tallies.totals[player]))
        for player, progress in tallies.progress.items()
    }
    if _stored(club.standings, ["player"], updating.STANDING_FIELDS) != standings:
        yield "the standings"
    rivalries = {pair: updating.rivalry_values(one) for pair, one in tallies.rivalries.items()}
    if _stored(club.matchups, updating.MATCHUP_KEY, RIVALRY_FIELDS) != rivalries:
        yield "the head-to-head records"
    if _stored(club.column_tallies, updating.COLUMN_KEY, ["seats"]) != _boxed(tallies.columns):
        yield "the column counts"
    if _stored(club.turn_tallies, updating.TURN_KEY, ["seats"]) != _boxed(tallies.turns):
        yield "the turn-order counts"


def _stored(rows: Manager, key: Sequence[str], values: Sequence[str]) -> dict[Any, Any]:
    return {row[: len(key)]: row[len(key) :] for row in rows.values_list(*key, *values)}


def _boxed(counts: Mapping[Any, int]) -> dict[Any, tuple[int]]:
    return {key: (count,) for key, count in counts.items()}
