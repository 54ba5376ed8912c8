"""Positions between turns, as arrays, and what the network is told about them.

A board has a row of eleven heights for each seat, starting with the one to roll. A claimed
column is at its top for the owner, and at zero for everyone else.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from games.board import COLUMNS, HEIGHTS
from games.position import Position

Boards = NDArray[np.int8]
Floats = NDArray[np.float32]
Indices = NDArray[np.intp]

TOPS = np.array([HEIGHTS[column] for column in COLUMNS], np.int8)

_STEPS_LEFT = (0, 1, 2, 3, 5, 7, 10, 13)
"""A marker's worth is learnt at these distances from the top, and is linear between them."""


def board_of(position: Position) -> Boards:
    """The markers and claims, seen from the seat whose turn it is."""
    board = np.zeros((position.players, len(COLUMNS)), np.int8)
    for seat, markers in enumerate(position.banked):
        for column, height in markers.items():
            board[seat, column - COLUMNS[0]] = height
    for column, seat in position.owners.items():
        board[:, column - COLUMNS[0]] = 0
        board[seat, column - COLUMNS[0]] = HEIGHTS[column]
    return np.roll(board, -position.seat, axis=0)


def _describe(top: int, own: int, rival: int) -> list[float]:
    """One seat's standing on one column, given the height of its best rival there."""
    progress = [
        min(max((min(far, top) - (top - own)) / (min(far, top) - near), 0), 1) if near < top else 0
        for near, far in pairwise(_STEPS_LEFT)
    ]
    mine, theirs = own / top, rival / top
    race = [mine * theirs, mine**3 * theirs, mine * theirs**3, (mine * theirs) ** 3]
    return [*progress, *race, min(mine, theirs)]


_EVERY_HEIGHT = range(max(HEIGHTS.values()) + 1)
STANDINGS = np.array(
    [
        [[_describe(top, own, rival) for rival in _EVERY_HEIGHT] for own in _EVERY_HEIGHT]
        for top in HEIGHTS.values()
    ],
    np.float32,
)
"""[column, own height, best rival's height] → inputs."""


def inputs_of(boards: Boards) -> Floats:
    """[board, seat, column] → [board, input].

    Each input depends on one column alone. So a stop changes the network's first layer by a sum
    of three rows, one for each climber.
    """
    ordered = np.sort(boards, axis=1)
    highest, second = ordered[:, -1:], ordered[:, -2:-1]
    rivals = np.where(boards == highest, second, highest)
    heights = len(_EVERY_HEIGHT)
    rows = (np.arange(len(COLUMNS)) * heights + boards) * heights + rivals
    return STANDINGS.reshape(-1, STANDINGS.shape[-1]).take(rows, axis=0).reshape(len(boards), -1)
