"""Train the networks from nothing: `python -m games.engine.training`."""

import os
from argparse import ArgumentParser, Namespace
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from time import monotonic, process_time

PATIENCE = 3
"""One contest is too short to be sure. So many in a row without a gain end the training."""
WARM_UP = 8
"""Rounds that do not count towards that, since their contests are of a few games."""


def read_options() -> Namespace:
    parser = ArgumentParser(prog="python -m games.engine.training", description=__doc__)
    parser.add_argument("output", type=Path, help="the weights' file, written after each round")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, help="stop after this round")
    parser.add_argument("--hours", type=float, default=3, help="start no round that would overrun")
    parser.add_argument("--threads", type=int, default=2, help="alters the speed, not the weights")
    options = parser.parse_args()
    for name, least in {"seed": 0, "rounds": 1, "hours": 0, "threads": 1}.items():
        if (value := getattr(options, name)) is not None and value < least:
            parser.error(f"--{name} must be at least {least}.")
    if options.output.is_dir() or not options.output.parent.is_dir():
        parser.error(f"{options.output} must name a file in a folder that exists.")
    if not find_spec("numba"):
        parser.error("Training needs numba: pip install 'topout[train]'")
    return options


def main() -> None:
    options = read_options()
    # Before NumPy loads: with more threads its sums come in another order, and round otherwise.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    from games.engine.network import save_networks
    from games.engine.training.rounds import GROWTH, train

    started = last = monotonic()
    without_gain = 0
    print("Round    Turns  Edge, points  Misses, 2 to 4 players  CPU minutes  SHA-256")
    with ThreadPoolExecutor(options.threads) as pool:
        for done in train(options.seed, pool):
            save_networks(done.networks, options.output)
            misses = " ".join(f"{100 * miss:6.2f}" for miss in done.misses.values())
            print(
                f"{done.number:5} {done.turns:8,} {100 * done.edge:+6.2f}"
                f" ± {100 * done.edge_error:.2f}    {misses} {process_time() / 60:12.1f}"
                f"  {sha256(options.output.read_bytes()).hexdigest()[:8]}",
                flush=True,
            )
            without_gain = 0 if done.edge > 0 or done.number <= WARM_UP else without_gain + 1
            took, last = monotonic() - last, monotonic()
            out_of_time = last + GROWTH * took - started > options.hours * 3600
            if done.number == options.rounds or without_gain == PATIENCE or out_of_time:
                break


if __name__ == "__main__":
    main()
