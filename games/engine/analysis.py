"""Everyone's winning chances in a position, and what each of the mover's options is worth."""

from functools import lru_cache

import numpy as np

from games.engine.boards import Floats, board_of
from games.engine.findings import Analysis, Choice, Option, RollAgain
from games.engine.network import load_networks
from games.engine.scope import NotCovered, covers
from games.engine.solver import SolvedTurn, solve_turn
from games.engine.states import BUST, WIDTH, state_of
from games.engine.stops import value_stops
from games.events import Move, Stop
from games.position import Phase, Position

TURNS_KEPT = 8
"""A solved turn takes up to 2.2 MB."""

Chances = tuple[float, ...]


def analyse(position: Position) -> Analysis:
    """The chances if everyone plays on as the engine would, and the options, best first.

    Raises `NotCovered` for a variant that the engine does not know, or a game of claims only.
    """
    outcomes = outcomes_of(position)
    if position.phase is Phase.OVER:
        return Analysis(tuple(float(seat == position.seat) for seat in range(position.players)), ())
    options = tuple(Option(choice, chances[position.seat]) for choice, chances in outcomes.items())
    return Analysis(next(iter(outcomes.values())) if outcomes else after_bust(position), options)


def outcomes_of(position: Position) -> dict[Choice, Chances]:
    """Every seat's chance after each of the mover's options, best first. A stop wins a tie."""
    if not covers(position.variant):
        raise NotCovered(f"The engine does not know the variant {position.variant.name}.")
    if position.phase is Phase.CLAIM:
        raise NotCovered("The engine needs the rolls, and this game follows claims only.")
    if position.phase is Phase.OVER:
        return {}
    turn = _turn_of(position)
    outcomes: dict[Choice, Floats] = {}
    if position.phase is Phase.MOVE:
        for move in position.moves:
            state = state_of(position.climb(move))
            stop, roll = turn.stopping[:, state], turn.rolling[:, state]
            outcomes[Move(move)] = stop if stop[0] >= roll[0] else roll
    else:
        state = state_of(position.climbers)
        if position.can_stop:
            outcomes[Stop()] = turn.stopping[:, state]
        outcomes[RollAgain()] = turn.rolling[:, state]
    best_first = sorted(outcomes, key=lambda choice: -outcomes[choice][0])
    return {choice: _by_seat(outcomes[choice], position) for choice in best_first}


def after_bust(position: Position) -> Chances:
    """Every seat's chance if this turn goes bust."""
    return _by_seat(_turn_of(position).stopping[:, BUST], position)


def _by_seat(from_mover: Floats, position: Position) -> Chances:
    chances = from_mover.tolist()
    return (*chances[-position.seat :], *chances[: -position.seat])


def _turn_of(position: Position) -> SolvedTurn:
    return solved_turn(board_of(position).tobytes(), position.variant.target)


@lru_cache(maxsize=TURNS_KEPT)
def solved_turn(heights: bytes, target: int) -> SolvedTurn:
    """The turn on a board, given as its bytes so that later decisions find it again."""
    board = np.frombuffer(heights, np.int8).reshape(-1, WIDTH)
    return solve_turn(board, value_stops(load_networks()[len(board)], board, target))
