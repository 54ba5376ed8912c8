"""Rounds of self-play and fitting. Each job has its own seed, so threads alter nothing."""

from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from itertools import count
from math import ceil, sqrt
from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np

from games.engine.network import PLAYER_COUNTS, Network
from games.engine.scope import TARGETS
from games.engine.states import WIDTH
from games.engine.training.first_guess import guessed_lessons, random_boards
from games.engine.training.fitting import BATCH, Lessons, fit, random_network
from games.engine.training.self_play import Game, play_games

MIX = {(2, 3): 4, (3, 3): 2, (4, 3): 4, (2, 4): 1, (3, 4): 1, (2, 5): 1}
"""(players, target) → its sessions in a round."""
FIRST_SESSION, GROWTH, LONGEST_SESSION = 64, 1.25, 1000
"""The games in a session grow from round to round, as finer faults take more to find."""
CONTESTED = 0.25
"""The share of a session's games in which the newest network plays the one before it."""
RANDOM_STARTS = 0.35
"""The share of the other games that start on a random board."""
SLOPPINESS = (0.0, 0.0, 0.15, 0.6)
"""Each of their seats plays one of these shares of its turns carelessly."""
REMEMBERED = 0.75
"""The share of all lessons so far, the latest ones, that a round fits."""
PASSES = 35
"""Lessons fitted in a round, for each new one."""
RATE = 3e-3

Networks = Mapping[int, Network]


class Session(NamedTuple):
    lessons: Lessons
    edges: list[float]
    """For each rotation of the seats, how far the new network's result was above a fair share."""


class Round(NamedTuple):
    number: int
    networks: Networks
    turns: int
    edge: float
    """How far the networks that this round began with beat those before them, with luck out."""
    edge_error: float
    misses: Mapping[int, float]
    """For each number of players, their root-mean-square distance from this round's lessons."""


def train(seed: int, pool: Executor) -> Iterator[Round]:
    """Start from nothing, and yield better networks for as long as they are asked for."""
    new = old = {players: _first_network(seed, players) for players in PLAYER_COUNTS}
    history: dict[int, list[Lessons]] = {players: [] for players in PLAYER_COUNTS}
    for number in count(1):
        size = round(min(FIRST_SESSION * GROWTH ** (number - 1), LONGEST_SESSION))
        games = [game for game, sessions in MIX.items() for _ in range(sessions)]
        playing = [
            pool.submit(_session, new[players], old[players], target, size, [seed, number, index])
            for index, (players, target) in enumerate(games)
        ]
        sessions = [session.result() for session in playing]
        for players, rounds in history.items():
            own = [one.lessons for one in sessions if one.lessons.boards.shape[1] == players]
            rounds.append(Lessons.join(own))
        fitting = {
            players: pool.submit(_refit, new[players], rounds, [seed, number, len(games) + players])
            for players, rounds in history.items()
        }
        old, new = new, {players: network.result() for players, network in fitting.items()}
        edges = [edge for session in sessions for edge in session.edges]
        yield Round(
            number,
            new,
            turns=sum(len(session.lessons.boards) for session in sessions),
            edge=fmean(edges),
            edge_error=stdev(edges) / sqrt(len(edges)),
            misses={players: _miss(old[players], history[players][-1]) for players in history},
        )


def _first_network(seed: int, players: int) -> Network:
    random = np.random.default_rng([seed, 0, players])
    targets = [target for seats, target in MIX if seats == players]
    lessons = Lessons.join([guessed_lessons(8000, players, target, random) for target in targets])
    return fit(random_network(players, random), lessons, 300, RATE, random)


def _session(new: Network, old: Network, target: int, size: int, seed: list[int]) -> Session:
    """Contests with the new network in each seat in turn, and games that stray as people's do."""
    players, random = len(new.last_bias), np.random.default_rng(seed)
    seats, empty = range(players), np.zeros((players, WIDTH), np.int8)
    contests = [
        [Game([new if s == seat else old for s in seats], [0] * players, empty) for seat in seats]
        for _ in range(ceil(CONTESTED * size / players))
    ]
    starts = random_boards(size - len(contests) * players, players, target, random)
    starts[random.random(len(starts)) > RANDOM_STARTS] = empty
    games = [Game([new] * players, random.choice(SLOPPINESS, players).tolist(), b) for b in starts]
    games += [game for rotation in contests for game in rotation]
    play_games(games, target, random)
    edges = [
        fmean(game.result_without_luck(seat) for seat, game in enumerate(rotation)) - 1 / players
        for rotation in contests
    ]
    return Session(Lessons.join([game.lessons(target) for game in games]), edges)


def _refit(network: Network, rounds: list[Lessons], seed: list[int]) -> Network:
    every = Lessons.join(rounds)
    fresh = len(rounds[-1].boards)
    kept = max(fresh, ceil(REMEMBERED * len(every.boards)))
    lessons = every.pick(slice(-kept, None))
    return fit(network, lessons, ceil(PASSES * fresh / BATCH), RATE, np.random.default_rng(seed))


def _miss(network: Network, lessons: Lessons) -> float:
    """On a sample of the Standard games."""
    standard = np.flatnonzero(lessons.targets == 0)[:20_000]
    chances = network.chances(lessons.boards[standard], TARGETS[0])
    return sqrt(np.mean((chances.T - lessons.chances[standard]) ** 2))
