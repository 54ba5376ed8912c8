"""Simulated leagues of really played games, and the true strength of each way of playing."""

import pickle
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import product
from pathlib import Path
from random import Random
from typing import NamedTuple, TypeVar
from zlib import crc32

from games.results import Finish, Report, settle
from games.simulation import SimulatedPlayer, final_position
from games.variants import STANDARD

CACHE = Path(__file__).parent / ".games_cache"
PLAYERS = 10
PLAYS = 400
LEAGUES = {"fit": 32, "report": 64}
TOURNAMENT_GAMES = 36_000


def _styles(thresholds: Sequence[int], sloppiness: Sequence[float]) -> list[SimulatedPlayer]:
    return [SimulatedPlayer(*style) for style in product(thresholds, sloppiness)]


CLUBS = {
    "even": _styles([28, 34, 48], [0, 0.1, 0.2, 0.3]),
    "mixed": _styles([22, 28, 34, 48], [0, 0.1, 0.3, 0.5, 0.75]),
    "wide": _styles([14, 22, 28, 34, 48, 70], [0, 0.3, 0.75, 1]),
}
STYLES = list(dict.fromkeys(style for styles in CLUBS.values() for style in styles))


class Game(NamedTuple):
    players: tuple[int, ...]
    """In turn order."""
    finishes: tuple[Finish, ...]


class League(NamedTuple):
    styles: list[SimulatedPlayer]
    games: list[Game]


def play(styles: Sequence[SimulatedPlayer], random: Random) -> Game:
    """One standard game between two to four of these players."""
    table = random.sample(range(len(styles)), random.randint(2, 4))
    end = final_position([styles[player] for player in table], random)
    reports = [
        Report("", columns=end.columns_of(seat), turn_order=seat + 1) for seat in range(len(table))
    ]
    return Game(tuple(table), settle(STANDARD, reports).finishes)


def leagues(purpose: str, club: str) -> list[League]:
    """Each purpose has seeds of its own, so that nothing is reported on games it was fitted to."""
    return _cached(f"{purpose}-{club}", _league, LEAGUES[purpose])


def tournament() -> list[Game]:
    """Games among all the styles, on seeds that no league uses."""
    return [
        game
        for part in _cached("tournament", _thousand_games, TOURNAMENT_GAMES // 1000)
        for game in part
    ]


@cache
def true_strengths() -> dict[SimulatedPlayer, float]:
    """Each style's wins above expectation per game of the tournament."""
    surplus, games = [0.0] * len(STYLES), Counter[int]()
    for game in tournament():
        games.update(game.players)
        for player, finish in zip(game.players, game.finishes, strict=True):
            surplus[player] += finish.winner - 1 / len(game.players)
    return {style: surplus[player] / games[player] for player, style in enumerate(STYLES)}


def _league(seed: str) -> League:
    random = Random(seed)
    styles = random.sample(CLUBS[seed.split("-")[1]], PLAYERS)
    return League(styles, [play(styles, random) for _ in range(PLAYS)])


def _thousand_games(seed: str) -> list[Game]:
    random = Random(seed)
    return [play(STYLES, random) for _ in range(1000)]


Part = TypeVar("Part")


def _cached(name: str, make: Callable[[str], Part], count: int) -> list[Part]:
    """Playing takes minutes, so games are kept. Delete the cache when `games/` plays otherwise."""
    recipe = crc32(repr((CLUBS, PLAYERS, PLAYS, count)).encode())
    path = CACHE / f"{name}-{recipe:08x}.pickle"
    if not path.exists():
        with ProcessPoolExecutor() as pool:
            parts = list(pool.map(make, [f"{name}-{number}" for number in range(count)]))
        CACHE.mkdir(exist_ok=True)
        path.write_bytes(pickle.dumps(parts))
    stored: list[Part] = pickle.loads(path.read_bytes())
    return stored
