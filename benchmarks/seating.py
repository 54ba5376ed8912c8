"""How fast and how well tournaments are seated, beside seating in order of points.

Results are simulated: every order of finish is equally likely.

    python -m benchmarks.seating [--seeds 20]
"""

import argparse
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations, islice
from random import Random
from statistics import fmean
from typing import NamedTuple

from games.tournaments.rounds import Outcome, Round, Sitting
from games.tournaments.scoring import standings
from games.tournaments.seating import seat_round, table_sizes

Seater = Callable[..., list[list[int]]]

FIELDS = [(12, 4), (16, 4), (20, 4), (23, 4), (24, 4), (60, 6), (300, 4), (300, 20), (512, 20)]
"""Entrants and rounds."""


class Trial(NamedTuple):
    slowest: float
    rematches: int
    most_starts: int
    most_small_tables: int
    gap: float
    """Between the most and the fewest points at a table of the last round, on average."""


def by_points(
    players: Sequence[int],
    rounds: Sequence[Round],
    points: Mapping[int, float],
    size: int,
    seed: str,
    look_ahead: bool,
) -> list[list[int]]:
    """The baseline, which is what a sorted spreadsheet gives."""
    drawn = Random(seed).sample(players, len(players))
    queue = iter(sorted(drawn, key=lambda player: -points[player]))
    return [list(islice(queue, count)) for count in table_sizes(len(players), size)]


def run(seater: Seater, entrants: int, length: int, seed: int) -> Trial:
    random, players, slowest = Random(seed), range(entrants), 0.0
    rounds: list[Round] = []
    for number in range(length):
        points = {score.player: score.points for score in standings(players, rounds)}
        began = time.process_time()
        tables = seater(
            players, rounds, points, 4, f"{seed}:{number}", look_ahead=number + 1 < length
        )
        slowest = max(slowest, time.process_time() - began)
        places = [random.sample(range(1, len(table) + 1), len(table)) for table in tables]
        rounds.append([Sitting(t, [*map(Outcome, p)]) for t, p in zip(tables, places, strict=True)])
    seated = [sitting.players for sittings in rounds for sitting in sittings]
    meetings = Counter(pair for table in seated for pair in combinations(sorted(table), 2))
    small = Counter(player for table in seated if len(table) < 4 for player in table)
    scores = [[points[player] for player in table] for table in tables]
    return Trial(
        slowest,
        meetings.total() - len(meetings),
        max(Counter(table[0] for table in seated).values()),
        max(small.values(), default=0),
        fmean(max(table) - min(table) for table in scores),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20, help="a tenth of them for 20 rounds")
    seeds = parser.parse_args().seeds
    print("| Entrants | Rounds | Seating | Slowest round, CPU | Rematches | Most starts", end="")
    print(" | Most small tables | Points apart |\n|---|---|---|---|---|---|---|---|")
    for entrants, length in FIELDS:
        for name, seater in (("Topout", seat_round), ("By points", by_points)):
            count = seeds if length < 20 else max(seeds // 10, 1)
            trials = [run(seater, entrants, length, seed) for seed in range(count)]
            slowest, rematches, starts, small, gaps = zip(*trials, strict=True)
            print(
                f"| {entrants} | {length} | {name} | {1000 * max(slowest):.0f} ms"
                f" | {fmean(rematches):.1f} | {max(starts)} | {max(small)} | {fmean(gaps):.1f} |"
            )


if __name__ == "__main__":
    main()
