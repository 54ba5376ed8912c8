"""How well a method foresees winners and orders players, and how much of a play it is told."""

from collections.abc import Callable, Iterable, Sequence
from math import log
from statistics import correlation, fmean
from typing import NamedTuple

from benchmarks.leagues import Game, League
from benchmarks.raters import Rater
from games.results import Finish

Detail = Callable[[Finish], Finish]


def everything(finish: Finish) -> Finish:
    return finish


def places_only(finish: Finish) -> Finish:
    return Finish(finish.winner, finish.place, None, None, None)


def winner_only(finish: Finish) -> Finish:
    return Finish(finish.winner, 1 if finish.winner else 2, None, None, None)


def remembered(league: League, detail: Detail) -> League:
    games = [Game(game.players, tuple(map(detail, game.finishes))) for game in league.games]
    return League(league.styles, games)


def log_loss_gain(rater: Rater, games: Sequence[Game]) -> float:
    """Rate the games. The gain is over guessing, in thousandths of a nat a play."""
    return 1000 * fmean(
        log(chance * len(game.players))
        for game in games
        for chance, finish in zip(rater.rate(game), game.finishes, strict=True)
        if finish.winner
    )


def rank_correlation(ratings: Sequence[float], strengths: Sequence[float]) -> float:
    """Spearman's. Ratings that are all alike say nothing, and score 0."""
    if len(set(ratings)) == 1:
        return 0.0
    return correlation(_ranks(ratings), _ranks(strengths))


def _ranks(values: Sequence[float]) -> list[float]:
    return [sum(other < value for other in values) + values.count(value) / 2 for value in values]


class Tenth(NamedTuple):
    number: int
    seats: int
    predicted: float
    won: float


def calibration(forecasts: Iterable[tuple[float, bool]]) -> list[Tenth]:
    """Group win chances by tenths, each beside the share of its seats that won."""
    groups: dict[int, list[tuple[float, bool]]] = {}
    for chance, won in forecasts:
        groups.setdefault(int(chance * 10), []).append((chance, won))
    return [
        Tenth(number, len(group), *map(fmean, zip(*group, strict=True)))
        for number, group in sorted(groups.items())
    ]
