"""The value network: each seat's winning chance in a position between turns."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from games.engine.boards import Boards, Floats, inputs_of
from games.engine.scope import TARGETS
from games.variants import MAX_PLAYERS, MIN_PLAYERS

WEIGHTS = Path(__file__).with_name("weights.npz")
PLAYER_COUNTS = range(MIN_PLAYERS, MAX_PLAYERS + 1)
BEND = 0.25


class Network(NamedTuple):
    """The weights for one number of players: two hidden layers, then a softmax over the seats."""

    first: Floats
    first_bias: Floats
    """A row for each target."""
    second: Floats
    second_bias: Floats
    last: Floats
    last_bias: Floats

    def chances(self, boards: Boards, target: int) -> Floats:
        """[seat, board], for boards on which nobody has won yet."""
        return softmax(self.scores(self.first_sums(boards, target)))

    def first_sums(self, boards: Boards, target: int) -> Floats:
        """[board, unit]: the first layer, before its activation."""
        sums: Floats = inputs_of(boards) @ self.first + self.first_bias[TARGETS.index(target)]
        return sums

    def scores(self, first_sums: Floats) -> Floats:
        """[seat, board]: the rest of the way, short of the softmax."""
        hidden = activate(first_sums) @ self.second
        hidden += self.second_bias
        return self.last.T @ activate(hidden).T + self.last_bias[:, None]


def activate(sums: Floats) -> Floats:
    """x + √(x² + BEND): a rectifier without the corner, which fits smooth chances better."""
    outputs = np.square(sums)
    outputs += BEND
    np.sqrt(outputs, out=outputs)
    outputs += sums
    return outputs


def softmax(scores: Floats) -> Floats:
    odds: Floats = np.exp(scores - scores.max(axis=0))
    odds /= odds.sum(axis=0)
    return odds


def save_networks(networks: Mapping[int, Network], path: Path) -> None:
    """Write a network for each number of players, at half precision. A kill leaves a whole file."""
    arrays = {
        f"{name}_{players}": weights.astype(np.float16)
        for players, network in networks.items()
        for name, weights in network._asdict().items()
    }
    unfinished = path.with_name(f"{path.name}.part")
    with unfinished.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)
    unfinished.replace(path)


@cache
def load_networks(path: Path = WEIGHTS) -> Mapping[int, Network]:
    with np.load(path) as arrays:
        return {
            players: Network(
                *(arrays[f"{name}_{players}"].astype(np.float32) for name in Network._fields)
            )
            for players in PLAYER_COUNTS
        }
