"""Go through a club's plays in the order played, and rate each."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from django.db.models import Q

from games.results import Finish, places_known
from games.variants import VARIANTS
from tracker.clubs.models import Club
from tracker.plays.models import Moment, unpack_columns
from tracker.rankings.method import POINTS, rate_play, rested
from tracker.rankings.rating.tallies import Outcome, Progress, Tallies, streak_after

BEGINNING = Moment(date.min, 0)
RATED_FIELDS = [
    *("position", "variant", "win_chance", "rating_change"),
    *Outcome._fields,
    *Progress._fields,
]


class PastPlay(NamedTuple):
    played_on: date
    position: int
    variant: str
    seats: list[Outcome]
    finishes: list[Finish]


def from_moment(since: Moment) -> list[Q]:
    """The rest of that day, then the later days. Apart, each is one seek in an index."""
    return [
        Q(played_on=since.played_on, position__gte=since.position),
        Q(played_on__gt=since.played_on),
    ]


def plays_since(club: Club, since: Moment) -> Iterator[PastPlay]:
    rows = club.plays.order_by("played_on", "position", "seats__id").values_list(
        *("pk", "played_on", "position", "variant", "places_assigned"),
        *("seats__player", "seats__player__is_guest", "seats__winner", "seats__place"),
        *("seats__columns_claimed", "seats__column_mask", "seats__turn_order"),
    )
    for stretch in from_moment(since):
        for _play, seats in groupby(rows.filter(stretch).iterator(), itemgetter(0)):
            yield _past_play(list(seats))


def rate(play: PastPlay, tallies: Tallies) -> Iterator[tuple[Any, ...]]:
    """Count the play, and give its seats' values in the order of `RATED_FIELDS`."""
    day = play.played_on
    newcomer = Progress.of_newcomer(day)
    earlier = [tallies.progress.get(seat.player, newcomer) for seat in play.seats]
    skills = [rested(before.skill, (day - before.played_on).days) for before in earlier]
    chances, skills = rate_play(skills, play.finishes, VARIANTS[play.variant].target)
    tallies.count(play.seats)
    for seat, before, chance, skill in zip(play.seats, earlier, chances, skills, strict=True):
        streak = streak_after(before.streak, seat.winner)
        peak, best_streak = max(before.peak, skill.mean), max(before.best_streak, streak)
        after = Progress(day, before.number + 1, *skill, peak, streak, best_streak)
        if not seat.is_guest:
            tallies.progress[seat.player] = after
        change = POINTS * (skill.mean - before.mean)
        yield play.position, play.variant, chance, change, *seat, *after


def _past_play(rows: Sequence[tuple[Any, ...]]) -> PastPlay:
    play, played_on, position, variant, places_assigned = rows[0][:5]
    turns = _complete_turn_order([row[-1] for row in rows])
    masks = [0 if count == 0 else mask for *_rest, count, mask, _turn in rows]
    finishes = [
        Finish._make((*row[7:10], unpack_columns(mask), turn))
        for row, mask, turn in zip(rows, masks, turns, strict=True)
    ]
    shared = (len(rows), places_known(finishes, places_assigned), None not in masks)
    seats = [
        Outcome._make((play, *row[5:7], *shared, *row[7:10], mask, turn))
        for row, mask, turn in zip(rows, masks, turns, strict=True)
    ]
    return PastPlay(played_on, position, variant, seats, finishes)


def _complete_turn_order(turns: list[int | None]) -> list[int | None]:
    """When all positions but one are known, so is the last."""
    if turns.count(None) != 1:
        return turns
    (missing,) = set(range(1, len(turns) + 1)) - set(turns)
    return [turn or missing for turn in turns]
