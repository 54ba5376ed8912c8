"""Long simulated histories: really played results, dealt out again to players drawn at random."""

from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from random import Random

from benchmarks.leagues import play
from games.results import Finish
from games.simulation import SimulatedPlayer

DAYS = 3650
VARIANTS = ["standard"] * 8 + ["jumping", "forced-move"]


@cache
def _results() -> list[tuple[Finish, ...]]:
    random = Random("histories")
    return [play([SimulatedPlayer()] * 4, random).finishes for _ in range(300)]


def history(plays: int, players: int) -> Iterator[tuple[date, str, list[tuple[str, Finish]]]]:
    """Dates, variants and seats, spread evenly over the ten years up to yesterday."""
    random, first = Random(plays), date.today() - timedelta(DAYS)  # noqa: DTZ011
    for number in range(plays):
        finishes = random.choice(_results())
        names = [f"Player {seat}" for seat in random.sample(range(players), len(finishes))]
        seats = list(zip(names, finishes, strict=True))
        yield first + timedelta(number * DAYS // plays), random.choice(VARIANTS), seats


def write_sheet(path: Path, plays: int, players: int = 200) -> None:
    """As a club might keep it, and not Topout's own export, which is quicker to read."""
    with path.open("w") as file:
        file.write("Game,Date,Variant,Player,Columns,Turn order\n")
        for number, (day, variant, seats) in enumerate(history(plays, players), start=1):
            for name, finish in seats:
                columns = " ".join(map(str, finish.columns or ())) or "0"
                file.write(f"{number},{day},{variant},{name},{columns},{finish.turn_order}\n")
