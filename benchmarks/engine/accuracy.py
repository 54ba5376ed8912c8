"""Which measure of accuracy orders simulated players best, beside their win rate."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.engine.playing import play_game, print_table, read_scale
from benchmarks.scoring import rank_correlation
from games.engine.findings import Decision, SeatReview
from games.engine.review import review_game
from games.simulation import SimulatedPlayer, final_position

THRESHOLDS, SLOPPINESS = (16, 22, 28, 34, 42, 52), (0, 0.15, 0.35, 0.6)
PLAYERS = [SimulatedPlayer(*style) for style in product(THRESHOLDS, SLOPPINESS)]
REVIEWED_ROUNDS, UNREVIEWED_ROUNDS = 24, 400
SIZES = (1, 2, 5, 10)
LEAGUES = 400


class Showing(NamedTuple):
    """One player's part in one game."""

    review: SeatReview
    decisions: Sequence[Decision]


def _stake(decision: Decision) -> float:
    return decision.options[0].win_chance * (1 - decision.options[0].win_chance)


def _spread(decision: Decision) -> float:
    return decision.options[0].win_chance - decision.options[-1].win_chance


Measure = Callable[[Showing], tuple[float, float]]
"""A fault and a weight. Each is summed over a player's games, and the one divided by the other."""

MEASURES: dict[str, Measure] = {
    "Error per turn": lambda one: (one.review.error, one.review.turns),
    "Error per decision": lambda one: (one.review.error, one.review.decisions),
    "Error per game": lambda one: (one.review.error, 1),
    "Mistakes per decision": lambda one: (
        sum(decision.is_mistake for decision in one.decisions),
        one.review.decisions,
    ),
    "Error over all that was at stake": lambda one: (
        one.review.error,
        sum(map(_stake, one.decisions)),
    ),
    "Error over what the worst options cost": lambda one: (
        one.review.error,
        sum(map(_spread, one.decisions)),
    ),
    "Topout's accuracy": lambda one: (one.review.weighted_error, one.review.weight),
}


def pairings(rounds: int, random: Random) -> Iterator[tuple[int, int]]:
    for _ in range(rounds):
        order = random.sample(range(len(PLAYERS)), len(PLAYERS))
        yield from zip(order[::2], order[1::2], strict=True)


def true_win_rates() -> NDArray[np.float64]:
    """From games of their own, smoothed: an effect of caution, plus one of sloppiness."""
    random, wins = Random("truth"), np.zeros(len(PLAYERS))
    for table in pairings(UNREVIEWED_ROUNDS, random):
        wins[table[final_position([PLAYERS[one] for one in table], random).seat]] += 1
    rates = wins.reshape(len(THRESHOLDS), len(SLOPPINESS)) / UNREVIEWED_ROUNDS
    return (rates.mean(axis=0) + rates.mean(axis=1, keepdims=True) - 0.5).ravel()


def showings(rounds: int, seed: str) -> list[list[Showing]]:
    random, by_player = Random(seed), [[] for _ in PLAYERS]
    for table in pairings(rounds, random):
        review = review_game(play_game([PLAYERS[one].decide for one in table], random))
        for seat, player in enumerate(table):
            own = [decision for decision in review.decisions if decision.seat == seat]
            by_player[player].append(Showing(review.seats[seat], own))
    return by_player


def by_measure(parts: NDArray[np.float64], games: int, truth: NDArray[np.float64]) -> float:
    """The mean rank correlation over leagues that each draw so many of every player's games."""
    random = np.random.default_rng(games)
    sums = (random.permutation(parts, axis=1)[:, :games].sum(axis=1).T for _ in range(LEAGUES))
    return fmean(rank_correlation((-f / w).tolist(), truth.tolist()) for f, w in sums)


def by_win_rate(games: int, truth: NDArray[np.float64]) -> float:
    wins = np.random.default_rng(games).binomial(games, truth, (LEAGUES, len(truth)))
    return fmean(rank_correlation(league, truth.tolist()) for league in wins.tolist())


def report(by_player: list[list[Showing]], truth: NDArray[np.float64]) -> None:
    rows = {
        "Win rate": [by_win_rate(games, truth) for games in SIZES],
        "Win rate, from four times the games": [by_win_rate(4 * games, truth) for games in SIZES],
    }
    for name, measure in MEASURES.items():
        parts = np.array([list(map(measure, player)) for player in by_player])
        rows[name] = [by_measure(parts, games, truth) for games in SIZES]
    print(f"True win rates run from {truth.min():.0%} to {truth.max():.0%}. Rank correlations:\n")
    print_table(
        ["Games each", *map(str, SIZES)],
        ([name, *(f"{value:.2f}" for value in values)] for name, values in rows.items()),
    )


if __name__ == "__main__":
    rounds = max(*SIZES, round(REVIEWED_ROUNDS * read_scale(__doc__)))
    report(showings(rounds, "report"), true_win_rates())
