"""Where one player stands on a leaderboard."""

from typing import NamedTuple

from tracker.clubs.models import Player
from tracker.rankings.leaderboard import Leaderboard, Row


class Placing(NamedTuple):
    row: Row
    rows_before: int
    shared: bool
    """Someone else has the same rank."""


def placing(board: Leaderboard, player: Player | None) -> Placing | None:
    """Where the player stands on the leaderboard, or None if they are not listed."""
    for index, row in enumerate(board.rows if player else ()):
        if player and row.player == player.pk:
            return Placing(row, index, sum(other.rank == row.rank for other in board.rows) > 1)
    return None
