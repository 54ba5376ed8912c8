"""What the network makes of every way in which a turn can end."""

import numpy as np

from games.engine.boards import TOPS, Boards, Floats, Indices
from games.engine.network import Network, softmax
from games.engine.states import (
    BUST,
    COLUMN_OF,
    COUNT,
    HEIGHT_OF,
    IS_TOP,
    NOWHERE,
    SPACES,
    STATE_AT,
    spaces_ahead,
)

_COLUMNS_TOPPED = IS_TOP[SPACES].sum(axis=0, dtype=np.int8)


def value_stops(network: Network, board: Boards, target: int) -> Floats:
    """[seat, state] → the chance after stopping there, or after a bust. The mover is seat 0.

    States that this turn cannot reach are left at zero.
    """
    spaces = np.flatnonzero(spaces_ahead(board))
    sums = network.first_sums(_after_banking(board, spaces), target)
    changes, columns = sums - sums[NOWHERE], COLUMN_OF[spaces]

    # A block for each space of the middle climber is small enough to stay in the CPU's cache.
    states, scores = [np.array([BUST])], [network.scores(sums[:1])]
    for column in np.unique(columns[1:]):
        left, right = columns < column, (columns > column) | (spaces == NOWHERE)
        on_left, on_right = changes[left][:, None], changes[right]
        middles = np.flatnonzero(columns == column)
        states.append(STATE_AT[np.ix_(spaces[middles], spaces[left], spaces[right])].ravel())
        for middle in middles:
            block = (on_left + sums[middle]) + on_right
            scores.append(network.scores(block.reshape(-1, block.shape[-1])))

    valued = np.concatenate(states)
    chances = np.roll(softmax(np.concatenate(scores, axis=1)), 1, axis=0)
    wins = _COLUMNS_TOPPED[valued] >= target - np.count_nonzero(board[0] == TOPS)
    chances[:, wins] = 0
    chances[0, wins] = 1
    stopping = np.zeros((len(board), COUNT), np.float32)
    for row, of_seat in zip(stopping, chances, strict=True):
        row[valued] = of_seat
    return stopping


def _after_banking(board: Boards, spaces: Indices) -> Boards:
    """The next player's board after a stop with one climber, for each of its spaces."""
    boards = np.repeat(board[None], len(spaces), axis=0)
    claims, steps = np.flatnonzero(IS_TOP[spaces]), np.flatnonzero(spaces != NOWHERE)
    boards[claims, :, COLUMN_OF[spaces[claims]]] = 0
    boards[steps, 0, COLUMN_OF[spaces[steps]]] = HEIGHT_OF[spaces[steps]]
    return np.roll(boards, -1, axis=1)
