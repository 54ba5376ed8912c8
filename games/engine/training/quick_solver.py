"""`games.engine.solver` for the trainer: sixteen turns at once, one in each lane of a vector.

It follows the mover's chance alone, as a gain over a bust. The network values only the stops with
one or two climbers; the odds after a stop with three are put together from its three pairs.
"""

from collections import Counter
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from games.board import CLIMBERS
from games.engine.boards import TOPS, Boards, Floats, Indices
from games.engine.states import (
    BUST,
    CLIMB,
    COLUMN_OF,
    COUNT,
    FIRST_OPEN,
    FOOT,
    FULL_MOVES,
    FULL_SUCCESSORS,
    NOWHERE,
    OFFERS,
    PAIRS,
    ROLL_CHANCES,
    ROLL_PAIRS,
    START,
    STATE_AT,
    TRIPLE_OF,
    WIDTH,
)
from games.engine.training.compiling import (
    LANES,
    Vector,
    aligned,
    compiled,
    inlined,
    larger,
    load,
    spread,
    store,
)
from games.engine.training.quick_stops import SPACES_OF, TOPS_REACHED, Valuer, value_states

_MOVES, _SPACES = len(FULL_MOVES), len(COLUMN_OF)
_SUCCESSORS_OF = np.ascontiguousarray(FULL_SUCCESSORS.T)


def _kinds_of_roll() -> tuple[NDArray[np.uint8], Floats]:
    """[triple of columns, kind] → the three moves that such a roll offers, and its chance."""
    kinds: list[Counter[int]] = [Counter() for _ in OFFERS]
    for counter, offers in zip(kinds, OFFERS.tolist(), strict=True):
        for offer, chance in zip(offers, ROLL_CHANCES.tolist(), strict=True):
            counter[offer] += chance
        del counter[0]
    chances = np.zeros((len(kinds), max(map(len, kinds))), np.float32)
    moves = np.zeros((*chances.shape, 3), np.uint8)
    for triple, counter in enumerate(kinds):
        for kind, offer in enumerate(counter):
            moves[triple, kind] = ([move for move in range(_MOVES) if offer >> move & 1] * 3)[:3]
            chances[triple, kind] = counter[offer]
    return moves, chances


_KIND_MOVES, _KIND_CHANCES = _kinds_of_roll()
_KINDS = np.count_nonzero(_KIND_CHANCES, axis=1)


class Turns(NamedTuple):
    """The last axis of each array of floats is the lane. A mask is 1 for yes and 0 for no."""

    factors: Floats
    """[space, space]: the odds after a stop are the product of these for its three pairs."""
    bust: Floats
    wins: Floats
    """A mask for each number of tops reached."""
    closed: Floats
    """A mask for each column."""
    entry: Floats
    """A mask for each space: whether a new climber starts there."""
    double_entry: Floats
    gains: Floats
    """[state], with the best play."""
    steps: Floats
    """[open state, column]: the gain after one step, or zero if it is not allowed."""
    doubles: Floats
    moves: Floats


def new_turns() -> Turns:
    return Turns(
        factors=aligned(_SPACES, _SPACES, LANES),
        bust=aligned(LANES),
        wins=aligned(CLIMBERS + 1, LANES),
        closed=aligned(WIDTH, LANES),
        entry=aligned(_SPACES, LANES),
        double_entry=aligned(_SPACES, LANES),
        gains=aligned(COUNT, LANES),
        steps=aligned(COUNT - FIRST_OPEN, WIDTH, LANES),
        doubles=aligned(WIDTH, LANES),
        moves=aligned(len(PAIRS), LANES),
    )


def set_lane(turns: Turns, lane: int, valuer: Valuer, board: Boards, target: int) -> None:
    """Put a turn into a lane, with a valuer that is prepared for its board."""
    states = np.empty(COUNT - FIRST_OPEN, np.intp)
    chances = np.empty((len(states) + 3, len(board)), np.float32)
    _set_lane(turns, lane, valuer, board, target, states, chances, np.empty(_SPACES))


@compiled
def columns_needed(board: Boards, target: int) -> int:
    for column in range(WIDTH):
        target -= board[0, column] == TOPS[column]
    return target


@compiled
def _set_lane(
    turns: Turns,
    lane: int,
    valuer: Valuer,
    board: Boards,
    target: int,
    states: Indices,
    chances: Floats,
    roots: NDArray[np.float64],
) -> None:
    needed = columns_needed(board, target)
    for tops in range(CLIMBERS + 1):
        turns.wins[tops, lane] = tops >= needed
    states[0], singles = START, 1
    for column in range(WIDTH):
        closed, at, top = False, board[0, column], TOPS[column]
        for seat in range(len(board)):
            closed |= board[seat, column] == top
        turns.closed[column, lane] = closed
        for height in range(1, top + 1):
            space = FOOT[column] + height
            turns.entry[space, lane] = not closed and height == at + 1
            turns.double_entry[space, lane] = not closed and height == min(at + 2, top)
            if not closed and height > at:
                states[singles] = STATE_AT[NOWHERE, NOWHERE, space]
                singles += 1
    size = singles
    for one in range(1, singles):
        for other in range(one + 1, singles):
            left, right = SPACES_OF[states[one], 2], SPACES_OF[states[other], 2]
            if COLUMN_OF[left] != COLUMN_OF[right]:
                states[size] = STATE_AT[NOWHERE, left, right]
                size += 1
    value_states(valuer, states[:size], needed, chances)
    turns.bust[lane] = chances[0, 0]
    third = _odds(chances[0, 0]) ** (1 / 3)
    for number in range(size):
        left, right = SPACES_OF[states[number], 1], SPACES_OF[states[number], 2]
        odds = _odds(chances[number, 0])
        if number < singles:
            roots[right] = 1 / sqrt(odds)
        turns.factors[left, right, lane] = odds * roots[left] * roots[right] * third


@inlined
def _odds(chance: float) -> float:
    return (chance + 1e-6) / (1 - chance + 1e-6)


@inlined
def stop_gain(turns: Turns, state: int) -> Vector:
    a, b, c = SPACES_OF[state, 0], SPACES_OF[state, 1], SPACES_OF[state, 2]
    factors, one = turns.factors, spread(1)
    odds = load(factors, a * _SPACES + b) * load(factors, a * _SPACES + c)
    chance = one - one / (one + odds * load(factors, b * _SPACES + c))
    return larger(chance, load(turns.wins, TOPS_REACHED[state])) - load(turns.bust, 0)


@compiled
def solve(turns: Turns) -> None:
    """Fill `turns.gains`. States that a lane's turn cannot reach get numbers that nothing uses."""
    for state in range(BUST + 1, FIRST_OPEN):
        store(turns.gains, state, larger(stop_gain(turns, state), _roll_full(turns, state)))
    for state in range(FIRST_OPEN, COUNT):
        _find_steps(turns, state)
        for pair in range(len(PAIRS)):
            store(turns.moves, pair, _after_pair(turns, state, PAIRS[pair, 0], PAIRS[pair, 1]))
        even = odd = spread(0)
        for roll in range(len(ROLL_PAIRS)):
            best = _best_of(turns.moves, ROLL_PAIRS[roll])
            even, odd = odd, even + spread(ROLL_CHANCES[roll]) * best
        store(turns.gains, state, larger(stop_gain(turns, state), even + odd))


@inlined
def _best_of(moves: Floats, three: NDArray[np.integer]) -> Vector:
    return larger(larger(load(moves, three[0]), load(moves, three[1])), load(moves, three[2]))


@inlined
def _roll_full(turns: Turns, state: int) -> Vector:
    for move in range(_MOVES):
        store(turns.moves, move, load(turns.gains, _SUCCESSORS_OF[state, move]))
    moves, chances = _KIND_MOVES[TRIPLE_OF[state]], _KIND_CHANCES[TRIPLE_OF[state]]
    # Two sums, so that one addition need not wait for the last.
    even = odd = spread(0)
    for kind in range(_KINDS[TRIPLE_OF[state]]):
        even, odd = odd, even + spread(chances[kind]) * _best_of(turns.moves, moves[kind])
    return even + odd


@inlined
def is_out(state: int, column: int) -> bool:
    """Whether an open state has a climber on this column."""
    return bool(
        COLUMN_OF[SPACES_OF[state, 1]] == column or COLUMN_OF[SPACES_OF[state, 2]] == column
    )


@inlined
def _step(turns: Turns, state: int, column: int) -> Vector:
    return load(turns.steps, (state - FIRST_OPEN) * WIDTH + column)


@inlined
def _find_steps(turns: Turns, state: int) -> None:
    with_one_more = STATE_AT[SPACES_OF[state, 1], SPACES_OF[state, 2]]
    for column in range(WIDTH):
        step = double = spread(0)
        if is_out(state, column):
            step = load(turns.gains, CLIMB[state, column])
        else:
            for space in range(FOOT[column] + 1, FOOT[column] + TOPS[column] + 1):
                gain = load(turns.gains, with_one_more[space])
                step = step + gain * load(turns.entry, space)
                double = double + gain * load(turns.double_entry, space)
        store(turns.steps, (state - FIRST_OPEN) * WIDTH + column, step)
        store(turns.doubles, column, double)


@inlined
def _after_pair(turns: Turns, state: int, one: int, other: int) -> Vector:
    """The gain after the best move that this pair of sums allows in an open state."""
    if is_out(state, other):
        one, other = other, one
    first, second = _step(turns, state, one), _step(turns, state, other)
    if is_out(state, one):
        between = CLIMB[state, one]
        if between == BUST:
            return second
        if is_out(state, other) and CLIMB[between, other] == BUST:
            return first
        return _step(turns, between, other) + first * load(turns.closed, other)
    if one == other:
        return load(turns.doubles, one)
    if SPACES_OF[state, 1] != NOWHERE:
        return larger(first, second)
    gain = first * load(turns.closed, other) + second * load(turns.closed, one)
    for space in range(FOOT[one] + 1, FOOT[one] + TOPS[one] + 1):
        between = STATE_AT[NOWHERE, SPACES_OF[state, 2], space]
        gain = gain + load(turns.entry, space) * _step(turns, between, other)
    return gain
