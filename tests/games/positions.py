"""Positions to test the rules on, and their translation for the brute-force check."""

from functools import cache
from random import Random

from games.position import Phase, Position
from games.simulation import SimulatedPlayer, play_out
from games.variants import VARIANTS
from tests.games.brute_force import TOPS, Table

GAMES_PER_VARIANT = 6


def position(climbers=(), own=(), rival=(), owners=(), variant="standard", third=None):
    """Seat 0 is about to roll."""
    banked = (dict(own), dict(rival), *([third] if third else []))
    phase = Phase.ROLL_OR_STOP if climbers else Phase.ROLL
    return Position(VARIANTS[variant], banked, dict(owners), dict(climbers), phase=phase)


EDGES = {
    "opening": {},
    "one free climber": {"climbers": {6: 1, 8: 2}},
    "no free climber": {"climbers": {2: 1, 3: 1, 12: 1}},
    "all three at the top": {"climbers": {2: 3, 7: 13, 12: 3}},
    "topped, with climbers free": {"climbers": {7: 13}, "owners": {6: 1, 8: 1}},
    "climbers one below the top": {"climbers": {4: 6, 7: 12}},
    "markers one below the top": {"own": {column: top - 1 for column, top in TOPS.items()}},
    "middle closed": {"owners": {5: 0, 6: 0, 7: 1, 8: 1}, "climbers": {4: 1, 9: 3}},
    "rival below every top": {
        "own": {column: top - 2 for column, top in TOPS.items()},
        "rival": {column: top - 1 for column, top in TOPS.items()},
    },
    "rival on every first space": {"rival": dict.fromkeys(TOPS, 1), "climbers": {7: 2}},
}


def as_table(position):
    markers = [
        {**banked, **{column: TOPS[column] for column in position.columns_of(seat)}}
        for seat, banked in enumerate(position.banked)
    ]
    climbers, closed = dict(position.climbers), set(position.owners)
    return Table(position.variant.slug, position.seat, markers, climbers, closed)


@cache
def simulated_games(slug):
    """Whole games for every number of players, each a list of (before, event, after)."""
    variant, games = VARIANTS[slug], []
    counts = range(variant.min_players, variant.max_players + 1)
    for seed in range(GAMES_PER_VARIANT):
        random = Random(f"{slug} {seed}")
        players = [
            SimulatedPlayer(threshold=random.uniform(15, 40), sloppiness=0.5)
            for _ in range(counts[seed % len(counts)])
        ]
        before, game = Position.opening(variant, len(players)), []
        for event, after in play_out(players, random, variant):
            game.append((before, event, after))
            before = after
        games.append(game)
    return games


def simulated_positions(slug, count):
    """Positions with a roll to come, from the second half of games, where the board is full."""
    waiting = [
        after
        for game in simulated_games(slug)
        for _before, _event, after in game[len(game) // 2 :]
        if after.phase in (Phase.ROLL, Phase.ROLL_OR_STOP)
    ]
    return Random(slug).sample(waiting, count)
