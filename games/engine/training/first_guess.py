"""Random boards, and a rule of thumb for them that is just good enough to start playing."""

import numpy as np

from games.engine.boards import TOPS, Boards
from games.engine.network import softmax
from games.engine.scope import TARGETS
from games.engine.training.fitting import Lessons


def random_boards(count: int, players: int, target: int, random: np.random.Generator) -> Boards:
    """From nearly empty to nearly over, with boards among them that good play never leaves."""
    shape = (count, players, len(TOPS))
    stage = random.uniform(-1.5, 1.5, (count, 1, 1)) + random.normal(0, 0.4, (count, players, 1))
    boards = (random.random(shape) ** np.exp(-stage) * TOPS).astype(np.int8).clip(0, TOPS - 1)
    for board, eagerness in zip(boards, random.random(count) ** 0.5, strict=True):
        owners = np.repeat(np.arange(players), random.binomial(target - 1, eagerness, players))
        columns = random.permutation(len(TOPS))[: len(owners)]
        board[:, columns] = 0
        board[owners, columns] = TOPS[columns]
    return np.asarray(boards)


def guessed_lessons(count: int, players: int, target: int, random: np.random.Generator) -> Lessons:
    """Whoever is further up is ahead, and high markers count for more."""
    boards = random_boards(count, players, target, random)
    progress = ((boards / TOPS) ** 1.5 + 0.3 * (boards == TOPS)).sum(axis=2, dtype=np.float32)
    return Lessons(boards, np.full(count, TARGETS.index(target)), softmax(progress.T).T)
