"""Whether the engine's chances come true when it plays itself."""

from collections.abc import Iterator
from random import Random

import numpy as np
from numpy.typing import NDArray

from benchmarks.engine.playing import computer, play_turn, print_table, read_scale
from games.engine.review import judge_step
from games.engine.scope import Level
from games.position import Phase, Position
from games.variants import VARIANTS, Variant

GAMES = {
    ("standard", 2): 40,
    ("standard", 3): 24,
    ("standard", 4): 24,
    ("four-columns", 2): 12,
    ("four-columns", 3): 10,
    ("five-columns", 2): 12,
}
BANDS = 5

Forecasts = NDArray[np.float64]
"""A row for each seat at the start of each turn: game, chance, result, result less later luck."""


def forecasts(variant: Variant, players: int, game: int) -> Forecasts:
    random, engine = Random(f"{variant.slug} {players} {game}"), computer(Level.HARD)
    position, chances, lucks = Position.opening(variant, players), [], []
    while position.phase is not Phase.OVER:
        steps = play_turn(position, engine, random)
        judged = [judge_step(0, step) for step in steps]
        chances.append(judged[0].before)
        lucks.append(sum(step.by_dice for step in judged))
        position = steps[-1].after
    result = np.eye(players)[position.seat]
    later_luck = np.cumsum(lucks[::-1], axis=0)[::-1]
    columns = np.broadcast_arrays(game, np.array(chances), result, result - later_luck)
    return np.column_stack([column.ravel() for column in columns])


def gap(rows: Forecasts, outcome: int) -> str:
    """In points. The error counts games, since the turns of one game are not independent."""
    gaps = rows[:, outcome] - rows[:, 1]
    by_game = np.bincount(rows[:, 0].astype(int), gaps - gaps.mean())
    return f"{100 * gaps.mean():+z.1f} ± {100 * np.linalg.norm(by_game) / len(rows):.1f}"


def bands(rows: Forecasts, count: int) -> Iterator[tuple[str, Forecasts]]:
    band_of = np.minimum(rows[:, 1] * count, count - 1).astype(int)
    for band in range(count):
        yield f"{100 * band // count}–{100 * (band + 1) // count}%", rows[band_of == band]


def main() -> None:
    scale, parts, numbered = read_scale(__doc__), {}, 0
    for (slug, players), games in GAMES.items():
        numbers = range(numbered, numbered := numbered + round(games * scale))
        played = [forecasts(VARIANTS[slug], players, game) for game in numbers]
        parts[f"{VARIANTS[slug].name}, {players}", len(numbers)] = np.concatenate(played)
    every = np.concatenate(list(parts.values()))
    print("Result less chance, in points.\n")
    print_table(
        ["Chance", "Forecasts", "As played", "With later luck subtracted"],
        ([name, f"{len(rows):,}", gap(rows, 2), gap(rows, 3)] for name, rows in bands(every, 10)),
    )
    print_table(
        ["With later luck subtracted", "Games", *(name for name, _ in bands(every, BANDS))],
        (
            [*title, *(gap(rows, 3) if len(rows) else "" for _, rows in bands(part, BANDS))]
            for title, part in parts.items()
        ),
    )


if __name__ == "__main__":
    main()
