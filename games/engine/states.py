"""Every way in which the climbers can stand, numbered once for all turns.

Columns count from 0 here. A space is one of the board's 83, or `NOWHERE` for a free climber.
States are in an order in which every step leads to a lower number, so one pass solves a turn.
"""

from collections import Counter
from itertools import combinations, combinations_with_replacement, permutations

import numpy as np
from numpy.typing import NDArray

from games.board import CLIMBERS, COLUMNS
from games.dice import ROLLS, pairings
from games.engine.boards import TOPS, Boards, Floats, Indices
from games.position import Heights

WIDTH = len(COLUMNS)
NOWHERE = 0
COLUMN_OF = np.repeat(np.arange(-1, WIDTH), [1, *TOPS])
HEIGHT_OF = np.concatenate([[0], *(np.arange(1, top + 1) for top in TOPS)])
FOOT = np.cumsum(TOPS) - TOPS
"""For each column, what to add to a height to get its space."""
IS_TOP = TOPS[COLUMN_OF] == HEIGHT_OF

BUST = 0
"""The state that stands for a bust, and so for any step that is not allowed."""


def _list_states() -> tuple[Indices, Indices]:
    """Each state's spaces in rising order, and where each layer of states starts."""
    follows = (COLUMN_OF[:, None] < COLUMN_OF) | (COLUMN_OF[:, None] < 0)
    spaces = np.array(np.nonzero(follows[:, :, None] & follows))
    steps_left = np.where(spaces == NOWHERE, 100, TOPS[COLUMN_OF[spaces]] - HEIGHT_OF[spaces])
    distance = steps_left.sum(axis=0)
    order = np.argsort(distance, kind="stable")
    starts = np.flatnonzero(np.diff(distance[order], prepend=-1, append=-1)) + 1
    return np.insert(spaces[:, order], BUST, NOWHERE, axis=1), starts


SPACES, LAYERS = _list_states()
"""[climber, state] → space. No step joins two states of one layer."""
COUNT = SPACES.shape[1]
START = COUNT - 1
"""No climber is out yet."""
FIRST_OPEN = 1 + int(np.count_nonzero(SPACES[0]))
"""States below this one are full: all three climbers are out. The rest are open."""


def _number_states() -> NDArray[np.int32]:
    numbers = np.full((len(COLUMN_OF),) * CLIMBERS, BUST, np.int32)
    for order in permutations(SPACES[:, 1:]):
        numbers[order] = np.arange(1, COUNT)
    return numbers


STATE_AT = _number_states()
"""[space, space, space], in any order → state."""


def state_of(climbers: Heights) -> int:
    spaces = [FOOT[column - COLUMNS[0]] + height for column, height in climbers.items()]
    return int(STATE_AT[(*spaces, *[NOWHERE] * (CLIMBERS - len(spaces)))])


def spaces_ahead(board: Boards) -> NDArray[np.bool_]:
    """For each space, whether a climber can stand there in this turn. `NOWHERE` is one."""
    is_open = (board < TOPS).all(axis=0)
    ahead: NDArray[np.bool_] = np.take(is_open, COLUMN_OF) & (board[0, COLUMN_OF] < HEIGHT_OF)
    ahead[NOWHERE] = True
    return ahead


def _climb() -> NDArray[np.int32]:
    after = np.full((COUNT, WIDTH), BUST, np.int32)
    for climber, spaces in enumerate(SPACES):
        states = np.flatnonzero((spaces != NOWHERE) & ~IS_TOP[spaces])
        moved = SPACES[:, states]
        moved[climber] += 1
        after[states, COLUMN_OF[spaces[states]]] = STATE_AT[tuple(moved)]
    return after


CLIMB = _climb()
"""[state, column] → the state after a step by a climber that is already out."""

PAIRS = np.array(list(combinations_with_replacement(range(WIDTH), 2)))
"""The 66 pairs of sums."""


def _distinct_rolls() -> tuple[Indices, Floats]:
    number = {(a + COLUMNS[0], b + COLUMNS[0]): n for n, (a, b) in enumerate(PAIRS.tolist())}
    counts = Counter(pairings(dice) for dice in ROLLS)
    pairs = [[number[pair] for pair in (offer * 3)[:3]] for offer in counts]
    return np.array(pairs), (np.array(list(counts.values())) / len(ROLLS)).astype(np.float32)


ROLL_PAIRS, ROLL_CHANCES = _distinct_rolls()
"""The three pairs that each distinct roll offers, and its chance."""

FULL_MOVES = [(0,), (1,), (2,), *combinations_with_replacement(range(CLIMBERS), 2)]
"""The nine moves of a full state, each as the climbers that step."""
_TRIPLES = np.array(list(combinations(range(WIDTH), CLIMBERS)))


def _full_successors() -> NDArray[np.int32]:
    states, columns = np.arange(FIRST_OPEN), COLUMN_OF[SPACES[:, :FIRST_OPEN]]
    singles = [CLIMB[states, column] for column in columns]
    after = list(singles)
    for one, other in FULL_MOVES[CLIMBERS:]:
        both = CLIMB[singles[one], columns[other]]
        after.append(np.where(both != BUST, both, np.maximum(singles[one], singles[other])))
    return np.array(after)


FULL_SUCCESSORS = _full_successors()
"""[move, full state] → state. A step that a top forbids is left out of its move."""


def _offers() -> Indices:
    offers = []
    for columns in _TRIPLES.tolist():
        moves = [tuple(columns.index(c) for c in pair if c in columns) for pair in PAIRS.tolist()]
        bits = np.array([1 << FULL_MOVES.index(move) if move else 0 for move in moves])
        offers.append(np.bitwise_or.reduce(bits[ROLL_PAIRS], axis=1))
    return np.array(offers)


OFFERS = _offers()
"""[triple of columns, roll] → a bit for each of the nine moves that the roll offers."""


def _triple_of() -> Indices:
    numbers = np.zeros((WIDTH,) * CLIMBERS, np.intp)
    numbers[tuple(_TRIPLES.T)] = np.arange(len(_TRIPLES))
    return np.asarray(numbers[tuple(COLUMN_OF[SPACES[:, :FIRST_OPEN]])])


TRIPLE_OF = _triple_of()
"""[full state] → the number of its triple of columns."""
