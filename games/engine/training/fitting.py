"""Fitting a network to positions and their values, by Adam on the cross-entropy."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from games.board import COLUMNS
from games.engine.boards import STANDINGS, Boards, Floats, Indices, inputs_of
from games.engine.network import BEND, Network, activate, softmax
from games.engine.scope import TARGETS

FIRST_UNITS, SECOND_UNITS = 96, 32
BATCH = 256
DECAY = 0.05
"""How hard weights are pulled towards zero, for each unit of the learning rate."""


class Lessons(NamedTuple):
    boards: Boards
    targets: Indices
    """Indices into `TARGETS`."""
    chances: Floats
    """[board, seat]"""

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def pick(self, rows: Indices | slice) -> "Lessons":
        return Lessons(self.boards[rows], self.targets[rows], self.chances[rows])


def random_network(players: int, random: np.random.Generator) -> Network:
    def noise(inputs: int, outputs: int, spread: float) -> Floats:
        return random.normal(0, spread, (inputs, outputs)).astype(np.float32)

    network = Network(
        first=noise(players * len(COLUMNS) * STANDINGS.shape[-1], FIRST_UNITS, 0.05),
        first_bias=np.zeros((len(TARGETS), FIRST_UNITS), np.float32),
        second=noise(FIRST_UNITS, SECOND_UNITS, 0.06),
        second_bias=np.zeros(SECOND_UNITS, np.float32),
        last=noise(SECOND_UNITS, players, 0.05),
        last_bias=np.zeros(players, np.float32),
    )
    return _symmetric(network)


def _symmetric(network: Network) -> Network:
    """The mean of the weights and their mirror image, in which columns and units run backwards.

    A network that is kept so values a board and its mirror image alike, and learns from both.
    """
    by_column = network.first.reshape(-1, len(COLUMNS), STANDINGS.shape[-1], FIRST_UNITS)
    mirrored = Network(
        first=by_column[:, ::-1, :, ::-1].reshape(network.first.shape),
        first_bias=network.first_bias[:, ::-1],
        second=network.second[::-1, ::-1],
        second_bias=network.second_bias[::-1],
        last=network.last[::-1],
        last_bias=network.last_bias,
    )
    return Network(*((one + other) / 2 for one, other in zip(network, mirrored, strict=True)))


def gradient(network: Network, lessons: Lessons) -> Network:
    """Of the mean cross-entropy between the lessons' chances and the network's."""
    inputs, targets = inputs_of(lessons.boards), np.eye(len(TARGETS), dtype=np.float32)
    first = activate(inputs @ network.first + network.first_bias[lessons.targets])
    second = activate(first @ network.second + network.second_bias)
    chances = softmax(network.last.T @ second.T + network.last_bias[:, None]).T
    at_last = (chances - lessons.chances) / len(inputs)
    at_second = (at_last @ network.last.T) * _slope(second)
    at_first = (at_second @ network.second.T) * _slope(first)
    return Network(
        first=inputs.T @ at_first,
        first_bias=targets[lessons.targets].T @ at_first,
        second=first.T @ at_second,
        second_bias=at_second.sum(axis=0),
        last=second.T @ at_last,
        last_bias=at_last.sum(axis=0),
    )


def _slope(outputs: Floats) -> Floats:
    """Of the activation, where it gave these outputs."""
    squares = np.square(outputs)
    slopes: Floats = 2 * squares / (squares + BEND)
    return slopes


def fit(
    network: Network, lessons: Lessons, batches: int, rate: float, random: np.random.Generator
) -> Network:
    """A new network, after so many batches at a learning rate that falls to nothing."""
    network = Network(*(weights.copy() for weights in network))
    means, squares = ([np.zeros_like(weights) for weights in network] for _ in range(2))
    for batch in range(1, batches + 1):
        picked = random.integers(len(lessons.boards), size=BATCH)
        slopes = gradient(network, lessons.pick(picked))
        pace = rate * min(batch / 50, 1) * (1 - batch / (batches + 1)) * (1 - 0.99**batch) ** 0.5
        for weights, slope, mean, square in zip(
            network, _symmetric(slopes), means, squares, strict=True
        ):
            # The tiny terms keep a dead unit's averages from sinking into slow denormal numbers.
            mean += 0.1 * (slope - mean) + 1e-20
            square += 0.01 * (slope * slope - square) + 1e-18
            weights *= 1 - pace * DECAY
            weights -= pace * mean / np.sqrt(square)
    return network
