"""Playing out a turn that `quick_solver` has solved, with dice."""

import numpy as np

from games.engine.boards import Boards, Floats, Indices
from games.engine.states import (
    BUST,
    CLIMB,
    COLUMN_OF,
    FIRST_OPEN,
    FOOT,
    HEIGHT_OF,
    NOWHERE,
    PAIRS,
    ROLL_CHANCES,
    ROLL_PAIRS,
    START,
    STATE_AT,
)
from games.engine.training.compiling import compiled, inlined, store
from games.engine.training.quick_solver import Turns, columns_needed, is_out, stop_gain
from games.engine.training.quick_stops import SPACES_OF, Valuer, bank, value_states

SAMPLES = 18
"""For each rival. They share out the chance that the solver does not give the mover."""
CARELESS_NERVE = 0.7
"""A careless player's chance of rolling again, whatever is at stake."""

_ROLLS = np.repeat(PAIRS[ROLL_PAIRS], np.rint(ROLL_CHANCES * 6**4).astype(int), axis=0)


@compiled
def seed_dice(seed: int) -> None:
    """Compiled code has a generator of its own in each thread."""
    np.random.seed(seed)


def play_turn(
    turns: Turns, lane: int, valuer: Valuer, board: Boards, target: int, careless: bool
) -> tuple[Floats, Floats, Boards, bool]:
    """Each seat's chance before the turn and after it, the next player's board, and if it won."""
    ends = np.empty(SAMPLES * (len(board) - 1) + 1, np.intp)
    chances = np.empty((len(ends) + 3, len(board)), np.float32)
    after = board.copy()
    surplus = _play(turns, lane, valuer, after, target, careless, ends, chances)
    # The samples were luckier than the solver expects by `surplus`, at the others' expense.
    before = chances[1 : len(ends)].sum(axis=0) / (len(ends) - 1)
    before[0] -= surplus
    before[1:] *= (1 - before[0]) / max(before[1:].sum(), 1e-9)
    if not before[1:].any():
        before[1:] = (1 - before[0]) / (len(board) - 1)
    won = columns_needed(after, target) <= 0
    return before, chances[0].copy(), np.concatenate([after[1:], after[:1]]), won


@compiled
def _play(
    turns: Turns,
    lane: int,
    valuer: Valuer,
    board: Boards,
    target: int,
    careless: bool,
    ends: Indices,
    chances: Floats,
) -> float:
    """Play the turn many times. The first is what happens, and is banked on the board."""
    surplus = 0.0
    for number in range(len(ends)):
        ends[number] = _play_once(turns, lane, board, careless and number == 0)
        if number:
            surplus += turns.gains[ends[number], lane] - turns.gains[START, lane]
    value_states(valuer, ends, columns_needed(board, target), chances)
    for space in SPACES_OF[ends[0]]:
        if space != NOWHERE:
            bank(board, COLUMN_OF[space], HEIGHT_OF[space])
    return surplus / (len(ends) - 1)


@inlined
def _play_once(turns: Turns, lane: int, board: Boards, careless: bool) -> int:
    state = START
    while True:
        state = _roll(turns, lane, board, state, careless)
        if state == BUST:
            return state
        store(turns.moves, 0, stop_gain(turns, state))
        should_stop = turns.moves[0, lane] >= turns.gains[state, lane] - 1e-7
        if np.random.random() > CARELESS_NERVE if careless else should_stop:
            return state


@inlined
def _roll(turns: Turns, lane: int, board: Boards, state: int, careless: bool) -> int:
    """The state after one roll and the move chosen for it."""
    best, chosen = -np.inf, BUST
    roll = int(np.random.random() * len(_ROLLS))
    for pair in range(3):
        for first in range(2):
            after = _step(turns, lane, board, state, _ROLLS[roll, pair, first])
            if after != BUST:
                both = _step(turns, lane, board, after, _ROLLS[roll, pair, 1 - first])
                after = after if both == BUST else both
                appeal = np.random.random() if careless else turns.gains[after, lane]
                if appeal > best:
                    best, chosen = appeal, after
    return chosen


@inlined
def _step(turns: Turns, lane: int, board: Boards, state: int, column: int) -> int:
    if state < FIRST_OPEN or is_out(state, column) or turns.closed[column, lane]:
        return int(CLIMB[state, column])
    entry = FOOT[column] + board[0, column] + 1
    return int(STATE_AT[SPACES_OF[state, 1], SPACES_OF[state, 2], entry])
