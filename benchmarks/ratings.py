"""Compare the rating with stock methods on simulated leagues: `python -m benchmarks.ratings`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from math import sqrt
from statistics import fmean, stdev
from time import process_time
from typing import NamedTuple

from benchmarks.leagues import CLUBS, PLAYS, League, leagues, true_strengths
from benchmarks.raters import Elo, Guessing, OpenSkill, Rater, Topout
from benchmarks.scoring import (
    Detail,
    Tenth,
    calibration,
    everything,
    log_loss_gain,
    places_only,
    rank_correlation,
    remembered,
    winner_only,
)

OURS, ELO_32 = "Topout", "Elo, K = 32"
METHODS: dict[str, Callable[[], Rater]] = {
    "Guessing": Guessing,
    "OpenSkill, defaults": OpenSkill,
    "Elo, K = 16": partial(Elo, 16),
    ELO_32: partial(Elo, 32),
    OURS: Topout,
}
ROWS: dict[str, tuple[str, Detail]] = {
    **{method: (method, everything) for method in METHODS},
    "Topout, places only": (OURS, places_only),
    "Topout, winners only": (OURS, winner_only),
    "Elo, K = 32, winners only": (ELO_32, winner_only),
}
FEW_PLAYS = 50
WELL_FILLED = 500
"""Seats in a tenth. With fewer, chance alone often puts it 3 points out."""
SPEED_ROUNDS = 3


class Scores(NamedTuple):
    """One value for each league."""

    gains: list[float]
    correlations: list[float]


class Target(NamedTuple):
    wording: str
    measured: str
    met: bool


@cache
def reported(club: str, detail: Detail) -> list[League]:
    return [remembered(league, detail) for league in leagues("report", club)]


def all_reported() -> list[League]:
    return [league for club in CLUBS for league in reported(club, everything)]


@cache
def scores(method: str, detail: Detail, club: str, plays: int) -> Scores:
    strengths = true_strengths()
    result = Scores([], [])
    for league in reported(club, detail):
        rater = METHODS[method]()
        result.gains.append(log_loss_gain(rater, league.games[:plays]))
        truth = [strengths[style] for style in league.styles]
        result.correlations.append(rank_correlation(rater.ratings(), truth))
    return result


def forecasts() -> Iterator[tuple[float, bool]]:
    for league in all_reported():
        rater = Topout()
        for game in league.games:
            yield from zip(rater.rate(game), (each.winner for each in game.finishes), strict=True)


def plays_a_second() -> tuple[float, float]:
    """Ours and OpenSkill's on one long history. OpenSkill is spared predicting; ours is not."""
    games = [game for league in all_reported() for game in league.games]

    def speed(rate: Callable[..., object]) -> float:
        start = process_time()
        for game in games:
            rate(game)
        return len(games) / (process_time() - start)

    rounds = [(speed(Topout().rate), speed(OpenSkill().update)) for _ in range(SPEED_ROUNDS)]
    return max(ours for ours, _ in rounds), max(theirs for _, theirs in rounds)


def lead(ours: Sequence[float], theirs: Sequence[float], digits: int) -> tuple[float, str]:
    """The mean lead league by league, and the same in words with its standard error."""
    leads = [our - their for our, their in zip(ours, theirs, strict=True)]
    mean, error = fmean(leads), stdev(leads) / sqrt(len(leads))
    return mean, f"{mean:+.{digits}f} ± {error:.{digits}f}"


def club_targets(club: str) -> Iterator[Target]:
    full = {method: scores(method, everything, club, PLAYS) for method in METHODS}
    ours = full.pop(OURS)
    best = max(full, key=lambda method: fmean(full[method].gains))
    mean, shown = lead(ours.gains, full[best].gains, 1)
    yield Target(f"{club}: log-loss better than the best other ({best})", shown, mean > 0)
    mean, shown = lead(ours.correlations, full[ELO_32].correlations, 3)
    yield Target(f"{club}: correlation 0.05 above Elo-32", shown, mean >= 0.05)
    ours, elo = (scores(method, winner_only, club, PLAYS) for method in (OURS, ELO_32))
    mean, shown = lead(ours.gains, elo.gains, 1)
    yield Target(f"{club}, winners only: log-loss no worse than Elo-32", shown, mean >= 0)
    mean, shown = lead(ours.correlations, elo.correlations, 3)
    yield Target(f"{club}, winners only: correlation no worse than Elo-32", shown, mean >= 0)


def calibration_target(tenths: Sequence[Tenth]) -> Target:
    worst = max(abs(each.predicted - each.won) for each in tenths if each.seats >= WELL_FILLED)
    wording = f"calibrated within 3 points in each tenth of {WELL_FILLED} seats or more"
    return Target(wording, f"{100 * worst:.1f} at worst", worst <= 0.03)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for cells in (headings, ["---"] * len(headings), *rows):
        print(f"| {' | '.join(cells)} |")
    print(flush=True)


def print_comparison(plays: int) -> None:
    def cell(method: str, detail: Detail, club: str) -> str:
        gains, correlations = scores(method, detail, club, plays)
        return f"{fmean(gains):z.1f}, {fmean(correlations):.3f}"

    print_table(
        [f"{plays} plays", *map(str.capitalize, CLUBS)],
        [[name, *(cell(*row, club) for club in CLUBS)] for name, row in ROWS.items()],
    )


def print_calibration(tenths: Sequence[Tenth]) -> None:
    print_table(
        ["Win chance", "Seats", "Predicted", "Won"],
        [
            [f"{10 * number}–{10 * number + 10}%", f"{seats:,}", f"{predicted:.1%}", f"{won:.1%}"]
            for number, seats, predicted, won in tenths
        ],
    )


def main() -> None:
    print("Log-loss gain over guessing (thousandths of a nat a play), then rank correlation.\n")
    print_comparison(PLAYS)
    print_comparison(FEW_PLAYS)
    tenths = calibration(forecasts())
    print_calibration(tenths)
    ours, theirs = plays_a_second()
    speeds = f"{ours / theirs:.1f} times: {ours:,.0f} against {theirs:,.0f} plays a second"
    targets = [
        *(target for club in CLUBS for target in club_targets(club)),
        calibration_target(tenths),
        Target("twice the speed of OpenSkill", speeds, ours >= 2 * theirs),
    ]
    print_table(
        ["Target", "Measured", "Verdict"],
        [[wording, measured, "met" if met else "missed"] for wording, measured, met in targets],
    )


if __name__ == "__main__":
    main()
