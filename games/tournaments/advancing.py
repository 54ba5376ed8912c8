"""Who goes on: to a knockout's next round, or to a final."""

from collections.abc import Collection, Sequence
from math import ceil
from random import Random

from games.tournaments.rounds import Outcome, Round
from games.tournaments.scoring import Score


def survivors(last: Round, present: Collection[int], size: int, seed: int | str) -> list[int]:
    """The winners who are still present, and as many runners-up as fill their tables.

    Those go by most columns claimed, then by lot. Lower places follow if there are too few.
    """
    finishers = [pair for sitting in last for pair in sitting.finishers if pair[0] in present]
    Random(seed).shuffle(finishers)
    finishers.sort(key=lambda pair: _claim(pair[1]))
    winners = {player for player, outcome in finishers if outcome.place == 1}
    in_line = list(dict.fromkeys(player for player, _outcome in finishers))
    return in_line[: _filled(len(winners), size)]


def finalists(
    ranked: Sequence[Score], present: Collection[int], size: int, seed: int | str
) -> list[int]:
    """The best of those present. Where every tie-break is equal, a lot decides."""
    in_line = [score for score in ranked if score.player in present]
    Random(seed).shuffle(in_line)
    in_line.sort(key=lambda score: score.rank)
    return [score.player for score in in_line[:size]]


def rounds_after(tables: int, size: int) -> int:
    """How many more rounds a knockout takes after one with so many tables, if nobody leaves."""
    return 0 if tables <= 1 else 1 + rounds_after(ceil(tables / size), size)


def _claim(outcome: Outcome) -> tuple[int, int]:
    return outcome.place, 1 if outcome.columns is None else -outcome.columns


def _filled(winners: int, size: int) -> int:
    return max(ceil(winners / size), 1) * size
