"""A club's plays as plain values, a batch at a time, for the writers."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple
from uuid import UUID

from games.results import Finish
from tracker.clubs.models import Club
from tracker.plays.drafts import FACTS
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
    position: int
    places_assigned: bool
    facts: dict[str, Any]
    seats: list[RecordedSeat]
    """By place."""


def recorded_plays(club: Club) -> Iterator[RecordedPlay]:
    """In the order played. Call it inside `snapshot`."""
    fields = ["id", "uuid", "places_assigned", "position", *FACTS]
    plays: Any = club.plays.order_by("played_on", "position").values_list(*fields, named=True)
    cursor = None
    while True:
        page = page_after(plays, cursor, BATCH)
        seats = _seats_of([play.id for play in page.rows])
        for play in page.rows:
            facts = {name: getattr(play, name) for name in FACTS}
            yield RecordedPlay(
                play.id, play.uuid, play.position, play.places_assigned, facts, seats[play.id]
            )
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
