"""How often the engine and the practice levels beat published strategies, in Standard games."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.engine.playing import Player, computer, play_turn, print_table, read_scale
from benchmarks.engine.rivals import GLENN_AND_ALOI, RULE_OF_28
from games.engine.boards import TOPS, board_of
from games.engine.network import load_networks
from games.engine.scope import Level
from games.position import Phase, Position
from games.variants import STANDARD

REPLAYS = 16
EDGES = np.array([-1.0, 0.0, 1.0, 2.0])
"""The network takes players for equals. Luck is also measured as if one had each of these edges,
in log odds over a whole game, and a regression finds the blend that explains most."""


class Match(NamedTuple):
    name: str
    player: Player
    rivals_name: str
    rivals: Sequence[Player]
    games: int


ENGINE = computer(Level.HARD)
MATCHES = [
    Match("Engine", ENGINE, "Glenn and Aloi", [GLENN_AND_ALOI], 500),
    Match("Engine", ENGINE, "Three of Glenn and Aloi", [GLENN_AND_ALOI] * 3, 440),
    Match("Engine", ENGINE, "Rule of 28", [RULE_OF_28], 360),
    Match("Medium", computer(Level.MEDIUM), "Glenn and Aloi", [GLENN_AND_ALOI], 100),
    Match("Easy", computer(Level.EASY), "Glenn and Aloi", [GLENN_AND_ALOI], 200),
    Match("Glenn and Aloi", GLENN_AND_ALOI, "Rule of 28", [RULE_OF_28], 100),
]


def prospects(positions: Sequence[Position], seat: int) -> NDArray[np.float64]:
    """[position, edge] → the seat's chance between turns, or its result if the game is over."""
    boards = np.array([board_of(position) for position in positions])
    places = [(seat - position.seat) % position.players for position in positions]
    chances = load_networks()[boards.shape[1]].chances(boards, STANDARD.target)
    own = chances[places, np.arange(len(boards))].astype(np.float64)
    for number, position in enumerate(positions):
        if position.phase is Phase.OVER:
            own[number] = position.seat == seat
    best_columns = np.sort(boards / TOPS, axis=2)[:, :, -STANDARD.target :]
    still_to_play = 1 - best_columns.mean(axis=2).max(axis=1)
    helped = own[:, None] * np.exp(np.sqrt(still_to_play)[:, None] * EDGES)
    return helped / (helped + 1 - own[:, None])


def play(players: Sequence[Player], seat: int, random: Random) -> tuple[bool, NDArray[np.float64]]:
    """Whether the seat won, and its luck.

    A turn's luck is how much better it ended than replays of it with other dice. Its mean is zero
    however wrong the network may be, so subtracting it narrows the error and favours nobody.
    """
    position, luck = Position.opening(STANDARD, len(players)), np.zeros(len(EDGES))
    while position.phase is not Phase.OVER:
        mover = players[position.seat]
        ends = [play_turn(position, mover, random)[-1].after for _ in range(1 + REPLAYS)]
        values = prospects(ends, seat)
        luck += values[0] - values[1:].mean(axis=0)
        position = ends[0]
    return position.seat == seat, luck


def measure(match: Match, scale: float) -> list[str]:
    seats = len(match.rivals) + 1
    games = round(match.games * scale / seats) * seats
    wins, lucks = np.zeros(games), np.zeros((games, len(EDGES)))
    for game in range(games):
        seat = game % seats
        players = [*match.rivals[:seat], match.player, *match.rivals[seat:]]
        random = Random(f"{match.name} {match.rivals_name} {game}")
        wins[game], lucks[game] = play(players, seat, random)
    # The first coefficient is the share of wins at no luck. The seats' advantages add up to zero.
    in_seat = np.eye(seats)[np.arange(games) % seats, 1:] - 1 / seats
    design = np.column_stack([np.ones(games), in_seat, lucks])
    solution = np.linalg.pinv(design)
    left_over = wins - design @ solution @ wins
    error = np.sqrt(np.sum((solution[0] * left_over) ** 2) * games / (games - design.shape[1]))
    return [
        match.name,
        match.rivals_name,
        f"{games:,}",
        f"{wins.mean():.1%} ± {100 * wins.std() / games**0.5:.1f}",
        f"{solution[0] @ wins:.1%} ± {100 * error:.1f}",
    ]


if __name__ == "__main__":
    scale = read_scale(__doc__)
    print_table(
        ["Player", "Against", "Games", "Won", "With luck subtracted"],
        (measure(match, scale) for match in MATCHES),
    )
