"""The engine's solver against a plain one, and the whole engine against exact end games."""

import os
from dataclasses import replace
from functools import cache
from random import Random

import numpy as np
import pytest

from games.board import COLUMNS, HEIGHTS
from games.dice import throw
from games.engine import analysis, states
from games.engine.analysis import analyse, outcomes_of
from games.engine.boards import board_of
from games.engine.network import Network
from games.engine.training.fitting import random_network
from games.events import Move, Roll
from games.odds import chance_to_make
from games.position import Phase, Position
from games.turns import apply
from games.variants import VARIANTS
from tests.games.plain_solver import PlainSolver, solve_game

SEEDS = range(int(os.environ.get("ENGINE_SEEDS", 1)))
TABLES = [
    ("standard", 2),
    ("standard", 3),
    ("standard", 4),
    ("four-columns", 2),
    ("four-columns", 3),
    ("five-columns", 2),
]


@pytest.fixture
def use_network(monkeypatch):
    def use(players, network):
        monkeypatch.setattr(analysis, "load_networks", lambda: {players: network})
        analysis.solved_turn.cache_clear()

    yield use
    analysis.solved_turn.cache_clear()


def wild_network(players, seed):
    """Its chances swing with every step, so that a wrong turning in the solver shows."""
    random = np.random.default_rng(seed)
    shapes = random_network(players, random)
    spreads = Network(0.3, 0.3, 0.1, 0.3, 0.15, 0.3)
    noise = (random.normal(0, s, one.shape) for one, s in zip(shapes, spreads, strict=True))
    return Network(*(weights.astype(np.float32) for weights in noise))


def late_position(slug, players, random):
    """Few enough states for the plain solver: the mover is near every top but one."""
    variant, seat = VARIANTS[slug], random.randrange(players)
    claims = [one for one in range(players) for _ in range(variant.target - 1)]
    claims = random.sample(claims, min(len(claims) - 1, 6))
    owners = dict(zip(random.sample(COLUMNS, len(claims)), claims, strict=True))
    still_open = [column for column in COLUMNS if column not in owners]
    banked = [{c: random.randrange(1, HEIGHTS[c]) for c in still_open} for _ in range(players)]
    room = [4, 2, 2, 2, *[1] * 7]
    banked[seat] = {
        column: height
        for column, left in zip(random.sample(still_open, len(still_open)), room, strict=False)
        if (height := HEIGHTS[column] - left) > 0
    }
    return Position(variant, tuple(banked), owners, {}, seat)


def by_network(network):
    @cache
    def between_turns(position):
        chances = network.chances(board_of(position)[None], position.variant.target)
        return np.roll(chances[:, 0].astype(float), position.seat)

    return between_turns


def positions_in_turn(start, random):
    """Those of one turn in which the mover never stops."""
    position = start
    while position.seat == start.seat:
        yield position
        moves = position.moves
        position = apply(position, Move(random.choice(moves)) if moves else Roll(throw(random)))


def assert_same_options(position, plain):
    found, expected = outcomes_of(position), plain.options(position)
    assert found.keys() == expected.keys()
    for choice, chances in expected.items():
        assert found[choice] == pytest.approx(chances, abs=2e-5), (position, choice)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("slug", "players"), TABLES)
def test_a_turn_is_solved_as_the_plain_solver_does(slug, players, seed, use_network):
    random, network = Random(f"{slug} {players} {seed}"), wild_network(players, seed)
    use_network(players, network)
    start, plain = late_position(slug, players, random), PlainSolver(by_network(network))
    for _ in range(8):
        for position in positions_in_turn(start, random):
            assert_same_options(position, plain)


@pytest.mark.parametrize("climbers", [{2: 1, 3: 1, 12: 1}, {6: 7, 7: 8, 8: 8}, {4: 1, 5: 6, 11: 3}])
def test_long_climbs_from_an_empty_board_are_solved_alike(climbers, use_network):
    network = wild_network(3, seed=0)
    use_network(3, network)
    opening = Position.opening(VARIANTS["standard"], 3)
    position = replace(opening, climbers=climbers, phase=Phase.ROLL_OR_STOP, seat=2)
    assert_same_options(position, PlainSolver(by_network(network)))


def test_every_step_leads_to_an_earlier_layer():
    layer_of = np.searchsorted(states.LAYERS, np.arange(states.COUNT), side="right")
    assert states.FIRST_OPEN - 1 == 67_065
    assert (layer_of[states.CLIMB[1:]] < layer_of[1:, None]).all()


def end_game(slug, claims, *markers):
    owners = {column: seat for seat, columns in enumerate(claims) for column in columns}
    return Position(VARIANTS[slug], markers, owners, {})


END_GAMES = {
    "five columns, with a choice of when to stop": end_game(
        "five-columns", [(3, 5, 6, 8), (4, 7, 9, 10)], {2: 1, 11: 3, 12: 2}, {2: 2, 11: 4, 12: 1}
    ),
    "four players, each a column short": end_game(
        "standard",
        [(5, 6), (7, 8), (9, 10), (4, 11)],
        {2: 2, 3: 3, 12: 1},
        {2: 2, 3: 4, 12: 2},
        {2: 1, 3: 4, 12: 2},
        {2: 2, 3: 4, 12: 2},
    ),
}


@pytest.mark.parametrize("name", END_GAMES)
def test_the_engine_comes_close_to_exact_end_games_and_plays_them_well(name):
    exact = solve_game(END_GAMES[name])
    perfect, random = PlainSolver(exact.__getitem__), Random(name)
    assert len(exact) > 10
    for start, chances in exact.items():
        assert analyse(start).win_chances == pytest.approx(chances, abs=0.08)
        for position in positions_in_turn(start, random):
            worth = {one: of[start.seat] for one, of in perfect.options(position).items()}
            assert worth[analyse(position).options[0].event] > max(worth.values()) - 0.01


def test_a_race_for_one_last_step_has_the_chance_that_a_formula_gives():
    last_steps = {column: HEIGHTS[column] - 1 for column in (2, 4, 11)}
    race = end_game("five-columns", [(3, 5, 6, 8), (7, 9, 10, 12)], last_steps, last_steps)
    first_to_hit = float(1 / (2 - chance_to_make(last_steps)))
    assert solve_game(race)[race][0] == pytest.approx(first_to_hit)
    assert analyse(race).win_chances[0] == pytest.approx(first_to_hit, abs=0.04)
