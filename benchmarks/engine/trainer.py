"""The trainer's quick solver beside the exact one. Needs the `train` extra."""

from random import Random
from time import process_time

import numpy as np

from benchmarks.engine.playing import play_game, print_table, read_scale
from benchmarks.engine.rivals import GLENN_AND_ALOI
from games.engine.boards import board_of
from games.engine.network import load_networks
from games.engine.solver import solve_turn
from games.engine.states import START
from games.engine.stops import value_stops
from games.engine.training.self_play import Game, play_games
from games.position import Phase
from games.variants import STANDARD


def compare(players: int, count: int) -> list[object]:
    network, target = load_networks()[players], STANDARD.target
    boards = [
        board_of(step.before)
        for seed in range(count)
        for step in play_game([GLENN_AND_ALOI] * players, Random(seed))
        if step.before.phase is Phase.ROLL
    ]
    warm_up, *games = (Game([network] * players, [0] * players, b) for b in [boards[0], *boards])
    play_games([warm_up], target, np.random.default_rng(0))
    started = process_time()
    play_games(games, target, np.random.default_rng(0))
    quick = (process_time() - started) / sum(len(game.boards) for game in games)
    started = process_time()
    exact = [solve_turn(b, value_stops(network, b, target)).rolling[:, START] for b in boards]
    slow = (process_time() - started) / len(boards)
    gaps = 100 * abs(np.array(exact) - [game.solved[0] for game in games])
    times = [f"{1000 * seconds:.1f} ms" for seconds in (slow, quick)]
    return [players, len(boards), *times, f"{gaps.mean():.2f}", f"{gaps.max():.2f}"]


if __name__ == "__main__":
    games = max(1, round(4 * read_scale(__doc__)))
    print_table(
        ["Players", "Turns", "Exact", "Quick", "Mean gap, points", "Largest"],
        (compare(players, games) for players in (2, 4)),
    )
