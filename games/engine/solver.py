"""The best play of one turn, worked back from the tops over every state and every roll."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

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
    LAYERS,
    NOWHERE,
    OFFERS,
    PAIRS,
    ROLL_CHANCES,
    ROLL_PAIRS,
    SPACES,
    STATE_AT,
    TRIPLE_OF,
    WIDTH,
    spaces_ahead,
)

_MOVE_NUMBERS = np.arange(len(FULL_MOVES), dtype=np.int32)[:, None]
_MOVE_BITS = (1 << _MOVE_NUMBERS).astype(np.uint16)
_RANKS = 1 << 26
"""Chances are compared as whole numbers up to this, which leaves low bits to break ties."""
_STATE_BITS = COUNT.bit_length()
_MOVE_SETS = np.arange(1 << len(FULL_MOVES))[:, None]
_OFFER_CHANCES = np.array(
    [(_MOVE_SETS & offers != 0) @ ROLL_CHANCES.astype(np.float64) for offers in OFFERS], np.float32
)
"""[triple of columns, a bit for each of some moves] → the chance that a roll offers any."""


class SolvedTurn(NamedTuple):
    """[seat, state] → the winning chance. The mover is seat 0, and plays for their own."""

    stopping: Floats
    rolling: Floats


def solve_turn(board: Boards, stopping: Floats) -> SolvedTurn:
    """Solve the turn on this board, given the chances after each stop and after a bust."""
    ahead = spaces_ahead(board)
    states = np.flatnonzero(ahead[SPACES[0]] & ahead[SPACES[1]] & ahead[SPACES[2]])[1:]
    full, still_open = np.split(states, [np.searchsorted(states, FIRST_OPEN)])
    solver, steps = _Solver(stopping), _steps(board, still_open)
    for layer in _layers(full):
        solver.settle(layer, solver.roll_full(layer))
    for layer in _layers(still_open):
        solver.settle(layer, solver.roll_open(layer, steps))
    return SolvedTurn(stopping, solver.rolling())


def _layers(states: Indices) -> Iterator[Indices]:
    edges = np.unique(np.searchsorted(states, LAYERS)).tolist()
    return (states[start:end] for start, end in pairwise(edges))


def _steps(board: Boards, open_states: Indices) -> NDArray[np.int32]:
    """`CLIMB`, with the steps that bring out a new climber on this board."""
    _, one, other = SPACES[:, open_states, None]
    entries = (FOOT + board[0] + 1) * (board < TOPS).all(axis=0)
    columns = np.arange(WIDTH)
    is_new = (entries != NOWHERE) & (COLUMN_OF[one] != columns) & (COLUMN_OF[other] != columns)
    steps = CLIMB.copy()
    steps[open_states] = np.where(is_new, STATE_AT[one, other, entries], CLIMB[open_states])
    return steps


class _Solver:
    """Holds chances as gains over a bust, which so drops out of every sum.

    The last seat is left out, since it has what the others do not.
    """

    def __init__(self, stopping: Floats) -> None:
        self.bust = stopping[:-1, BUST, None]
        self.stop_gains = stopping[:-1] - self.bust
        self.roll_gains = np.zeros_like(self.stop_gains)
        self.best_gains = np.zeros_like(self.stop_gains)
        self.ranks: NDArray[np.int32] = np.zeros(COUNT, np.int32)
        """How much the mover likes each state. Only a bust is at zero."""

    def roll_full(self, states: Indices) -> Floats:
        """A move is played when the roll offers it and no better one, so no roll is listed."""
        after = FULL_SUCCESSORS.take(states, axis=1).astype(np.intp)
        ranks = self.ranks.take(after) + _MOVE_NUMBERS
        better = ((ranks > ranks[:, None]) * _MOVE_BITS).sum(axis=1, dtype=np.uint16)
        offers = TRIPLE_OF.take(states) * len(_MOVE_SETS) + better
        played = _OFFER_CHANCES.take(offers + _MOVE_BITS) - _OFFER_CHANCES.take(offers)
        gains: Floats = np.einsum("smn,mn->sn", self.best_gains.take(after, axis=1), played)
        return gains

    def roll_open(self, states: Indices, steps: NDArray[np.int32]) -> Floats:
        """Each roll offers three pairs of sums. Both steps of a pair are taken if both can be."""
        singles = steps[states].T.astype(np.intp, order="C")
        both = steps.take(singles[PAIRS[:, 0]] * WIDTH + PAIRS[:, 1:]).astype(np.intp)
        one_only = self._named_ranks(singles)[PAIRS.T].max(axis=0)
        by_pair = np.where(both != BUST, self._named_ranks(both), one_only)
        best = by_pair[ROLL_PAIRS.T].max(axis=0) & (1 << _STATE_BITS) - 1
        gains: Floats = ROLL_CHANCES @ self.best_gains.take(best, axis=1)
        return gains

    def _named_ranks(self, states: Indices) -> NDArray[np.int64]:
        """With the state in the low bits of its rank, the highest rank names the best move."""
        named: NDArray[np.int64] = self.ranks.take(states).astype(np.int64) << _STATE_BITS | states
        return named

    def settle(self, states: Indices, roll_gains: Floats) -> None:
        """Choose between rolling and stopping in each of these states."""
        stop_gains = self.stop_gains.take(states, axis=1)
        best = np.where(stop_gains[0] >= roll_gains[0], stop_gains, roll_gains)
        for seat in range(len(best)):
            self.roll_gains[seat][states] = roll_gains[seat]
            self.best_gains[seat][states] = best[seat]
        self.ranks[states] = np.maximum((best[0] + self.bust[0]) * _RANKS, 1).astype(np.int32) << 4

    def rolling(self) -> Floats:
        chances = self.roll_gains + self.bust
        every_seat: Floats = np.vstack([chances, 1 - chances.sum(axis=0)]).clip(0, 1)
        return every_seat
