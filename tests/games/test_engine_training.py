"""The parts of the trainer that need no numba. `benchmarks.engine.trainer` checks the rest."""

import subprocess
import sys

import numpy as np
import pytest

from games.engine.boards import TOPS
from games.engine.network import Network, load_networks, save_networks
from games.engine.training.first_guess import guessed_lessons, random_boards
from games.engine.training.fitting import fit, gradient, random_network


def loss(network, lessons):
    return -(lessons.chances * np.log(network.chances(lessons.boards, 4).T)).sum(axis=1).mean()


def test_the_gradient_is_the_slope_of_the_loss():
    random = np.random.default_rng(0)
    network = Network(*(weights.astype(float) for weights in random_network(3, random)))
    lessons = guessed_lessons(20, 3, 4, random)
    for name, slope in gradient(network, lessons)._asdict().items():
        nudge = random.normal(0, 1e-6, slope.shape)
        nudged = network._replace(**{name: getattr(network, name) + nudge})
        change = loss(nudged, lessons) - loss(network, lessons)
        assert change == pytest.approx((slope * nudge).sum(), rel=0.01), name


def test_fitting_learns_and_a_seed_gives_the_same_file(tmp_path):
    def first_fit(path):
        random = np.random.default_rng(0)
        lessons, untaught = guessed_lessons(500, 2, 4, random), random_network(2, random)
        taught = fit(untaught, lessons, 80, 5e-3, random)
        save_networks(dict.fromkeys((2, 3, 4), taught), path)
        assert loss(load_networks(path)[2], lessons) < loss(untaught, lessons) - 0.05
        return path.read_bytes()

    assert first_fit(tmp_path / "one.npz") == first_fit(tmp_path / "two.npz")


@pytest.mark.parametrize(("players", "target"), [(4, 3), (3, 4), (2, 5)])
def test_random_boards_are_possible_and_not_yet_won(players, target):
    boards = random_boards(300, players, target, np.random.default_rng(0))
    claims = boards == TOPS
    assert ((boards >= 0) & (boards <= TOPS)).all()
    assert claims.sum(axis=2).max() == target - 1
    assert (np.count_nonzero(boards, axis=1)[claims.any(axis=1)] == 1).all()


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [(["w.npz", "--threads", "0"], "--threads must be"), (["nowhere/w.npz"], "folder that exists")],
)
def test_the_command_refuses_bad_options_before_it_starts(arguments, complaint):
    command = [sys.executable, "-m", "games.engine.training", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert complaint in done.stderr
