"""The rating: a Gaussian belief about each player's skill, moved by one Newton step a play.

Every sum over players is exact (`fsum`, or integers), so listing order cannot change a single bit.
"""

from collections.abc import Sequence
from math import exp, fsum, pi, sqrt
from typing import NamedTuple

from games.results import Finish

BASE_RATING = 1500
POINTS = 173.7
"""Rating points to one unit of log-odds: Elo's scale, 400 / ln 10."""
PROVISIONAL_PLAYS = 5
DAILY_VARIANCE = 0.00005
"""Chosen, not fitted: skill may wander by about 23 points in a year."""
WINNERS_FLOOR = 0.1
"""However close the losers came, a win counts for this share of a win with no detail."""
LOSERS_PROGRESS = 0.4
"""Roughly the share of the target that a loser has claimed when a game ends."""


class Skill(NamedTuple):
    """On the log-odds scale."""

    mean: float
    variance: float


class Constants(NamedTuple):
    """What `python -m benchmarks.fit` fits."""

    newcomer_deviation: float = 0.36
    table_slope: float = 0.21
    """How much more skill tells for each player beyond two."""
    turn_advantage: float = 0.14
    """The log-odds gained by playing one seat earlier."""
    column_slope: float = 0.57
    """How much of an edge in winning shows in the race for a single column."""
    column_weight: float = 1.12
    """What a claimed column is worth, in independent draws."""
    place_weight: float = 0.43
    """What the order of the losers is worth beside the win."""


FITTED = Constants()
NEWCOMER = Skill(0.0, FITTED.newcomer_deviation**2)

# For each player, the slope of the result's log-likelihood and its expected curvature. Being
# expected, the curvature is the same for any finish, so a better one never takes a shorter step.
Evidence = list[tuple[float, float]]


def rating_of(mean: float) -> float:
    """A skill's mean as the rating that people see."""
    return BASE_RATING + POINTS * mean


def deviation_of(variance: float) -> float:
    """A skill's variance as a standard deviation in rating points."""
    return POINTS * sqrt(variance)


def rested(skill: Skill, days: int, constants: Constants = FITTED) -> Skill:
    """The skill after so many days without a play: the same mean, a little less certain."""
    if days <= 0:
        return skill
    variance = skill.variance + DAILY_VARIANCE * days
    return Skill(skill.mean, min(variance, constants.newcomer_deviation**2))


def win_chances(
    skills: Sequence[Skill], turn_orders: Sequence[int | None], constants: Constants = FITTED
) -> list[float]:
    """Each player's chance of winning. Turn order counts from 1; `None` means unknown."""
    return _shares(_strengths(skills, turn_orders, constants))


def rate_play(
    skills: Sequence[Skill], finishes: Sequence[Finish], target: int, constants: Constants = FITTED
) -> tuple[list[float], list[Skill]]:
    """The win chances before a play and the skills after it. `target` is the columns to win."""
    turn_orders, counts = [], []
    for finish in finishes:
        turn_orders.append(finish.turn_order)
        count = target if finish.winner else finish.columns_claimed
        if count is not None:
            counts.append(count)
    strengths = _strengths(skills, turn_orders, constants)
    chances = _shares(strengths)
    if len(counts) == len(finishes):
        evidence = _from_counts(strengths, counts, target, constants)
    else:
        evidence = _from_places(chances, [finish.place for finish in finishes], constants)
    scale = _table_scale(len(skills), constants)
    after = []
    for seat, (mean, variance) in enumerate(skills):
        slope, curvature = evidence[seat]
        if finishes[seat].winner:
            slope = max(slope, WINNERS_FLOOR * (1 - chances[seat]))
        variance /= 1 + variance * curvature * scale * scale
        after.append(Skill(mean + variance * slope * scale, variance))
    return chances, after


def _strengths(
    skills: Sequence[Skill], turn_orders: Sequence[int | None], constants: Constants
) -> list[float]:
    """Log-odds at this table: skill and seat, flattened by how little is known of the players."""
    seats = len(skills)
    # The probit approximation, for a difference between two players of the average variance.
    flattening = 1 / sqrt(1 + pi / 4 * fsum([skill.variance for skill in skills]) / seats)
    average_free_turn = 0.0
    if unknown := turn_orders.count(None):
        average_free_turn = (seats * (seats + 1) // 2 - sum(filter(None, turn_orders))) / unknown
    scale = flattening * _table_scale(seats, constants)
    middle, advantage = (seats + 1) / 2, flattening * constants.turn_advantage
    return [
        scale * skill.mean + advantage * (middle - (turn or average_free_turn))
        for skill, turn in zip(skills, turn_orders, strict=True)
    ]


def _table_scale(seats: int, constants: Constants) -> float:
    return 1 + constants.table_slope * (seats - 2)


def _shares(strengths: Sequence[float], slope: float = 1.0) -> list[float]:
    odds = [exp(slope * strength) for strength in strengths]
    total = fsum(odds)
    return [each / total for each in odds]


def _from_counts(
    strengths: Sequence[float], counts: Sequence[int], target: int, constants: Constants
) -> Evidence:
    """Each claimed column is a small contest between everyone at the table."""
    slope = constants.column_slope
    weight = constants.column_weight * slope
    claimed = sum(counts)
    usually_claimed = target * (1 + LOSERS_PROGRESS * (len(counts) - 1))
    information = weight * slope * usually_claimed
    return [
        (weight * (counts[seat] - claimed * share), information * share * (1 - share))
        for seat, share in enumerate(_shares(strengths, slope))
    ]


def _from_places(chances: Sequence[float], places: Sequence[int], constants: Constants) -> Evidence:
    """Plackett-Luce: each place but the last is won from among those still unplaced.

    Tied players take their place together. When all the losers tie, only the win is left.
    """
    slopes = [(place == 1) - chance for place, chance in zip(places, chances, strict=True)]
    contested = sorted(set(places))[1:-1]
    for prize in contested:
        unplaced = [seat for seat, place in enumerate(places) if place >= prize]
        expected = places.count(prize) / fsum([chances[seat] for seat in unplaced])
        for seat in unplaced:
            surprise = (places[seat] == prize) - expected * chances[seat]
            slopes[seat] += constants.place_weight * surprise
    contests = 1 + constants.place_weight * (len(places) - 2) if contested else 1
    return [
        (slope, contests * chance * (1 - chance))
        for slope, chance in zip(slopes, chances, strict=True)
    ]
