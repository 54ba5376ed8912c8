"""Where one player stands on a leaderboard."""

from typing import NamedTuple

from tracker.clubs.models import Player
from tracker.rankings.leaderboard import Row, Table


class Placing(NamedTuple):
    row: Row
    rows_before: int
    shared: bool
    """Someone else has the same rank."""


def placing(board: Table, player: Player | None) -> Placing | None:
    """Where the player stands on the leaderboard, or None if they are not listed."""
    for place in board.ranking.places_of([player.pk]) if player else ():
        for row in board.rows_at([place]):
            return Placing(row, board.rows.places.index(place), board.ranking.is_shared(place))
    return None
