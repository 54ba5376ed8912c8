"""Games between programs, and what the benchmarks share."""

from argparse import ArgumentParser
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from random import Random

from games.dice import throw
from games.engine.findings import Choice, RollAgain
from games.engine.opponents import choose
from games.engine.scope import VERSION, Level
from games.events import Event, Roll
from games.logbook import Step
from games.position import Phase, Position
from games.turns import apply
from games.variants import STANDARD, Variant

Player = Callable[[Position, Random], Choice | Event]


def computer(level: Level) -> Player:
    return partial(_at_level, level)


def _at_level(level: Level, position: Position, random: Random) -> Choice:
    return choose(position, level, random)


def play_turn(position: Position, player: Player, random: Random) -> list[Step]:
    steps: list[Step] = []
    while not (steps and steps[-1].ends_turn):
        choice = RollAgain() if position.phase is Phase.ROLL else player(position, random)
        event = Roll(throw(random)) if isinstance(choice, RollAgain) else choice
        steps.append(Step(position, event, apply(position, event)))
        position = steps[-1].after
    return steps


def play_game(players: Sequence[Player], random: Random, variant: Variant = STANDARD) -> list[Step]:
    position, steps = Position.opening(variant, len(players)), []
    while position.phase is not Phase.OVER:
        steps += play_turn(position, players[position.seat], random)
        position = steps[-1].after
    return steps


def read_scale(description: str | None) -> float:
    parser = ArgumentParser(description=description)
    parser.add_argument("--scale", type=float, default=1, help="play so many times the games")
    scale: float = parser.parse_args().scale
    if scale < 0.1:
        parser.error("--scale must be at least 0.1.")
    print(f"Engine {VERSION}\n")
    return scale


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Each row is printed as soon as it is known."""
    print(f"| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    for cells in rows:
        print(f"| {' | '.join(map(str, cells))} |", flush=True)
    print()
