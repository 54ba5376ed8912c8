"""`games.engine.stops` for the trainer, which values only the stops that it asks for."""

from math import exp
from typing import NamedTuple

import numpy as np

from games.engine.boards import STANDINGS, TOPS, Boards, Floats, Indices
from games.engine.network import BEND, Network
from games.engine.states import COLUMN_OF, FOOT, IS_TOP, NOWHERE, SPACES, WIDTH
from games.engine.training.compiling import (
    LANES,
    Vector,
    aligned,
    compiled,
    inlined,
    load,
    root,
    spread,
    store,
    total,
)
from games.engine.training.fitting import FIRST_UNITS, SECOND_UNITS

SPACES_OF = np.ascontiguousarray(SPACES.T, np.uint8)
TOPS_REACHED = IS_TOP[SPACES].sum(axis=0, dtype=np.uint8)

_INPUTS = STANDINGS.shape[-1]
_VECTORS = FIRST_UNITS // LANES
_BLOCK = 4
"""Stops that are valued together, so that each weight is loaded once for all of them."""
assert SECOND_UNITS == 2 * LANES


class Valuer(NamedTuple):
    """One turn's network, laid out for valuing stops, and memory to do it in."""

    after_bust: Floats
    changes: Floats
    """[space, unit]: what a stop there adds to the first layer."""
    second: Floats
    """With its bias as the last row."""
    last: Floats
    """[seat, unit], with the mover first."""
    last_bias: Floats
    block: Floats
    board: Boards


def new_valuer(players: int) -> Valuer:
    return Valuer(
        after_bust=aligned(FIRST_UNITS),
        changes=aligned(len(COLUMN_OF), FIRST_UNITS),
        second=aligned(FIRST_UNITS + 1, SECOND_UNITS),
        last=aligned(players, SECOND_UNITS),
        last_bias=aligned(players),
        block=aligned(_BLOCK, FIRST_UNITS),
        board=np.zeros((players, WIDTH), np.int8),
    )


def prepare(valuer: Valuer, network: Network, board: Boards, target_index: int) -> None:
    valuer.after_bust[:] = network.first_bias[target_index]
    valuer.second[:-1], valuer.second[-1] = network.second, network.second_bias
    # The mover is the last seat of the next player's board.
    valuer.last[0], valuer.last[1:] = network.last[:, -1], network.last[:, :-1].T
    valuer.last_bias[0], valuer.last_bias[1:] = network.last_bias[-1], network.last_bias[:-1]
    valuer.board[:] = board
    _find_changes(valuer.after_bust, valuer.changes, network.first, valuer.board)


@compiled
def bank(board: Boards, column: int, height: int) -> None:
    """Move the mover's marker. At the top, that clears the column of the others'."""
    board[0, column] = height
    if height == TOPS[column]:
        for seat in range(1, len(board)):
            board[seat, column] = 0


@compiled
def _find_changes(after_bust: Floats, changes: Floats, first: Floats, board: Boards) -> None:
    for column in range(WIDTH):
        _add_column(changes, NOWHERE, first, board, column)
        for height in range(board[0, column] + 1, TOPS[column] + 1):
            space = FOOT[column] + height
            for part in range(_VECTORS):
                store(changes, space * _VECTORS + part, spread(0) - load(changes, part))
            bank(board, column, height)
            _add_column(changes, space, first, board, column)
        for part in range(_VECTORS):
            store(after_bust, part, load(after_bust, part) + load(changes, part))
            store(changes, part, spread(0))


@inlined
def _add_column(sums: Floats, row: int, first: Floats, board: Boards, column: int) -> None:
    """Add one column's part of the first layer, as the next player sees it."""
    players = len(board)
    for seat in range(players):
        rival = 0
        for other in range(players):
            if other != seat:
                rival = max(rival, board[other, column])
        inputs = STANDINGS[column, board[seat, column], rival]
        start = ((seat + players - 1) % players * WIDTH + column) * _INPUTS
        for part in range(_VECTORS if board[seat, column] else 0):
            so_far = load(sums, row * _VECTORS + part)
            for n in range(_INPUTS):
                so_far = so_far + spread(inputs[n]) * load(first, (start + n) * _VECTORS + part)
            store(sums, row * _VECTORS + part, so_far)


@compiled
def value_states(valuer: Valuer, states: Indices, needed: int, chances: Floats) -> None:
    """Fill chances[n, seat] for a stop in states[n], where `needed` more columns win.

    `chances` needs three spare rows.
    """
    block, second = valuer.block, valuer.second
    for start in range(0, len(states), _BLOCK):
        for row in range(min(_BLOCK, len(states) - start)):
            spaces = SPACES_OF[states[start + row]]
            for part in range(_VECTORS):
                sums = load(valuer.after_bust, part)
                for climber in range(3):
                    sums = sums + load(valuer.changes, spaces[climber] * _VECTORS + part)
                store(block, row * _VECTORS + part, _activate(sums))
        a0 = b0 = c0 = d0 = load(second, 2 * FIRST_UNITS)
        a1 = b1 = c1 = d1 = load(second, 2 * FIRST_UNITS + 1)
        for unit in range(FIRST_UNITS):
            low, high = load(second, 2 * unit), load(second, 2 * unit + 1)
            a, b = spread(block[0, unit]), spread(block[1, unit])
            c, d = spread(block[2, unit]), spread(block[3, unit])
            a0, b0, c0, d0 = a0 + a * low, b0 + b * low, c0 + c * low, d0 + d * low
            a1, b1, c1, d1 = a1 + a * high, b1 + b * high, c1 + c * high, d1 + d * high
        _score(valuer, a0, a1, chances[start])
        _score(valuer, b0, b1, chances[start + 1])
        _score(valuer, c0, c1, chances[start + 2])
        _score(valuer, d0, d1, chances[start + 3])
    for number in range(len(states)):
        _softmax(chances[number], TOPS_REACHED[states[number]] >= needed)


@inlined
def _activate(sums: Vector) -> Vector:
    return sums + root(sums * sums + spread(BEND))


@inlined
def _score(valuer: Valuer, low: Vector, high: Vector, scores: Floats) -> None:
    low, high = _activate(low), _activate(high)
    for seat in range(len(scores)):
        products = low * load(valuer.last, 2 * seat) + high * load(valuer.last, 2 * seat + 1)
        scores[seat] = total(products) + valuer.last_bias[seat]


@inlined
def _softmax(scores: Floats, mover_wins: bool) -> None:
    odds = np.float32(1)
    for seat in range(1, len(scores)):
        scores[seat] = 0 if mover_wins else exp(min(scores[seat] - scores[0], np.float32(30)))
        odds += scores[seat]
    scores[0] = np.float32(1) / odds
    for seat in range(1, len(scores)):
        scores[seat] *= scores[0]
