"""A club's plays as plain values, a batch at a time, for the writers."""

from collections.abc import Iterator
from datetime import date
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple
from uuid import UUID

from games.results import Finish
from tracker.clubs.models import Club
from tracker.plays.models import Seat, unpack_columns
from tracker.web.paging import page_after

BATCH = 1000


class RecordedSeat(NamedTuple):
    player: int
    uuid: UUID
    name: str
    guest: bool
    retired: bool
    finish: Finish


class RecordedPlay(NamedTuple):
    id: int
    uuid: UUID
    played_on: date
    position: int
    variant: str
    location: str
    notes: str
    places_assigned: bool
    seats: list[RecordedSeat]
    """By place."""


def recorded_plays(club: Club) -> Iterator[RecordedPlay]:
    """In the order played. Call it inside `snapshot`."""
    fields = RecordedPlay._fields[:-1]
    plays: Any = club.plays.order_by("played_on", "position").values_list(*fields, named=True)
    cursor = None
    while True:
        page = page_after(plays, cursor, BATCH)
        seats = _seats_of([play.id for play in page.rows])
        yield from (RecordedPlay._make((*play, seats[play.id])) for play in page.rows)
        if not (cursor := page.next_cursor):
            return


def _seats_of(plays: list[int]) -> dict[int, list[RecordedSeat]]:
    rows = Seat.objects.filter(play__in=plays).order_by("play_id", "place", "id")
    values = rows.values_list(
        *("play", "player", "player__uuid", "player__name", "player__is_guest"),
        *("player__is_retired", "winner", "place", "columns_claimed", "column_mask", "turn_order"),
    )
    return {
        play: [
            RecordedSeat._make((*person, Finish(won, place, count, unpack_columns(mask), turn)))
            for _play, *person, won, place, count, mask, turn in seats
        ]
        for play, seats in groupby(values, itemgetter(0))
    }
