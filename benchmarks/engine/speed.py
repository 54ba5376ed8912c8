"""CPU time of the opening turn beside that of merely valuing its stops, and of a game's review."""

from collections.abc import Callable
from functools import partial
from random import Random
from statistics import fmean, median
from time import process_time

from benchmarks.engine.playing import play_game, print_table, read_scale
from benchmarks.engine.rivals import GLENN_AND_ALOI
from games.engine.analysis import analyse, solved_turn
from games.engine.boards import board_of
from games.engine.network import load_networks
from games.engine.review import review_game
from games.engine.stops import value_stops
from games.events import Roll
from games.position import Position
from games.turns import apply
from games.variants import STANDARD, VARIANTS, Variant

REPEATS, GAMES = 21, 5


def seconds(work: Callable[[], object]) -> float:
    started = process_time()
    work()
    return process_time() - started


def opening_turn(players: int, repeats: int) -> list[object]:
    opening = Position.opening(STANDARD, players)
    works = [
        partial(value_stops, load_networks()[players], board_of(opening), STANDARD.target),
        partial(analyse, opening),
        partial(analyse, apply(opening, Roll((5, 3, 4, 2)))),
    ]
    rounds = []
    for _ in range(repeats):
        solved_turn.cache_clear()
        rounds.append([1000 * seconds(work) for work in works])
    stops, turn, later = map(median, zip(*rounds, strict=True))
    return [players, f"{stops:.0f} ms", f"{turn:.0f} ms", f"{turn / stops:.1f}", f"{later:.2f} ms"]


def reviews(variant: Variant, players: int, count: int) -> list[object]:
    games = [play_game([GLENN_AND_ALOI] * players, Random(n), variant) for n in range(count)]
    times = [seconds(partial(review_game, steps)) for steps in games]
    turns = fmean(sum(step.ends_turn for step in steps) for steps in games)
    return [variant.name, players, f"{turns:.0f}", f"{fmean(times):.1f} s", f"{max(times):.1f} s"]


if __name__ == "__main__":
    scale = read_scale(__doc__)
    print_table(
        ["Players", "Valuing the stops", "The opening turn", "Times as long", "A later decision"],
        (opening_turn(players, round(REPEATS * scale)) for players in (2, 3, 4)),
    )
    print_table(
        ["Game", "Players", "Turns", "Mean review", "Slowest"],
        (
            reviews(variant, players, max(1, round(GAMES * scale)))
            for variant, players in [(STANDARD, 2), (STANDARD, 4), (VARIANTS["five-columns"], 2)]
        ),
    )
