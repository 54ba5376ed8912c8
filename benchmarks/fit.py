"""Fit the rating's constants on leagues of their own: `python -m benchmarks.fit`."""

from collections.abc import Sequence
from functools import cache
from statistics import fmean

from benchmarks.leagues import CLUBS, leagues
from benchmarks.raters import Topout
from benchmarks.scoring import Detail, everything, log_loss_gain, places_only, remembered
from tracker.rankings.method import Constants

# A fixed start, so that the result does not depend on the last fit.
START = Constants(
    newcomer_deviation=0.5,
    table_slope=0.1,
    turn_advantage=0.14,
    column_slope=0.6,
    column_weight=1.5,
    place_weight=1,
)
STEPS = (0.16, 0.04, 0.01)
# Wide clubs offer far more to gain. Unweighted, they pull the fit towards a bold rating that
# mistakes luck for skill among equals.
CLUB_WEIGHTS = {"even": 3, "mixed": 2, "wide": 1}


def fit(constants: Constants, names: Sequence[str], detail: Detail) -> Constants:
    """Move one constant at a time, in ever smaller steps, while the log-loss gain rises."""
    histories, weights = [], []
    for club in CLUBS:
        for league in leagues("fit", club):
            histories.append(remembered(league, detail).games)
            weights.append(CLUB_WEIGHTS[club])

    @cache
    def gain(candidate: Constants) -> float:
        return fmean([log_loss_gain(Topout(candidate), games) for games in histories], weights)

    for step in STEPS:
        settled = None
        while constants != settled:
            settled = constants
            for name in names:
                values = [round(getattr(constants, name) + move, 2) for move in (0, -step, step)]
                nearby = [constants._replace(**{name: value}) for value in values if value > 0]
                constants = max(nearby, key=gain)
    print(f"Weighted log-loss gain with {detail.__name__}: {gain(constants):.1f}", flush=True)
    return constants


def main() -> None:
    names = [name for name in Constants._fields if name != "place_weight"]
    constants = fit(START, names, everything)
    print(fit(constants, ["place_weight"], places_only))


if __name__ == "__main__":
    main()
