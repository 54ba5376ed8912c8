"""Go through a club's plays in the order played, and rate each."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from games.results import Finish, places_known
from games.variants import VARIANTS
from tracker.clubs.models import Club
from tracker.plays.models import Moment, Play, unpack_columns
from tracker.rankings.method import POINTS, Skill, rate_play, rested
from tracker.rankings.rating.cabinet import SeatedPlay
from tracker.rankings.rating.tallies import Outcome, Progress, Tallies, streak_after

BEGINNING = Moment(date.min, 0)
_new = tuple.__new__  # makes a named tuple in half the time, which tells in a long history


class StoredSeat(NamedTuple):
    """A seat with its play, as the database gives it."""

    play: int
    played_on: date
    position: int
    variant: str
    places_assigned: bool
    player: int
    is_guest: bool
    winner: bool
    place: int
    columns_claimed: int | None
    column_mask: int | None
    turn_order: int | None


class Rated(NamedTuple):
    """A seat, and what its play did to its player."""

    position: int
    variant: str
    win_chance: float
    rating_change: float
    outcome: Outcome
    progress: Progress

    @property
    def row(self) -> tuple[Any, ...]:
        """Its values, in the order of `RATED_FIELDS`."""
        *own, outcome, progress = self
        return *own, *outcome, *progress


RATED_FIELDS = [*Rated._fields[:-2], *Outcome._fields, *Progress._fields]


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
    for stretch in from_moment(since):
        yield from past_plays(club.plays.filter(stretch))


def past_plays(plays: QuerySet[Play]) -> Iterator[PastPlay]:
    """Friendlies are left out here, and so of everything that is derived."""
    rows = (
        plays.filter(rated=True)
        .order_by("played_on", "position", "seats__id")
        .values_list(
            *("pk", "played_on", "position", "variant", "places_assigned"),
            *("seats__player", "seats__player__is_guest", "seats__winner", "seats__place"),
            *("seats__columns_claimed", "seats__column_mask", "seats__turn_order"),
        )
    )
    for _play, seats in groupby(map(StoredSeat._make, rows.iterator()), attrgetter("play")):
        yield _past_play(list(seats))


def rate(play: PastPlay, tallies: Tallies) -> Iterator[Rated]:
    """Count the play in the tallies, and give each of its seats as rated."""
    tallies.count(play.seats)
    players = [None if seat.is_guest else seat.player for seat in play.seats]
    masks = [seat.column_mask for seat in play.seats]
    seated = SeatedPlay(*play[:3], play.seats[0].play, players, play.finishes, masks)
    tallies.cabinet.judge(seated, tallies.progress)
    rated = advance(tallies.progress, play.played_on, play.variant, players, play.finishes)
    for seat, (chance, change, after) in zip(play.seats, rated, strict=True):
        yield Rated(play.position, play.variant, chance, change, seat, after)


def advance(
    progress: dict[Any, Progress],
    day: date,
    variant: str,
    players: Sequence[int | None],
    finishes: Sequence[Finish],
) -> list[tuple[float, float, Progress]]:
    """Move players on by one play, giving each one's chance, change and state. None is a guest."""
    earlier, skills = [], []
    for player in players:
        earlier.append(before := progress.get(player) or Progress.of_newcomer(day))
        skill = _new(Skill, before[2:4])
        skills.append(skill if before[0] == day else rested(skill, (day - before[0]).days))
    chances, skills = rate_play(skills, finishes, VARIANTS[variant].target)
    rated = []
    for seat, (mean, variance) in enumerate(skills):
        _day, number, old_mean, _variance, peak, streak, best = earlier[seat]
        streak = streak_after(streak, finishes[seat].winner)
        peak, best = mean if mean > peak else peak, streak if streak > best else best
        after = _new(Progress, (day, number + 1, mean, variance, peak, streak, best))
        if player := players[seat]:
            progress[player] = after
        rated.append((chances[seat], POINTS * (mean - old_mean), after))
    return rated


def _past_play(stored: Sequence[StoredSeat]) -> PastPlay:
    first = stored[0]
    turns = _complete_turn_order([seat.turn_order for seat in stored])
    masks = [0 if seat.columns_claimed == 0 else seat.column_mask for seat in stored]
    finishes = [
        Finish(seat.winner, seat.place, seat.columns_claimed, unpack_columns(mask), turn)
        for seat, mask, turn in zip(stored, masks, turns, strict=True)
    ]
    known = places_known(finishes, first.places_assigned)
    outcomes = [
        Outcome(
            play=seat.play,
            player=seat.player,
            is_guest=seat.is_guest,
            player_count=len(stored),
            places_known=known,
            all_listed=None not in masks,
            winner=seat.winner,
            place=seat.place,
            columns_claimed=seat.columns_claimed,
            column_mask=mask,
            turn_order=turn,
        )
        for seat, mask, turn in zip(stored, masks, turns, strict=True)
    ]
    return PastPlay(first.played_on, first.position, first.variant, outcomes, finishes)


def _complete_turn_order(turns: list[int | None]) -> list[int | None]:
    """When all positions but one are known, so is the last."""
    if turns.count(None) != 1:
        return turns
    (missing,) = set(range(1, len(turns) + 1)) - set(turns)
    return [turn or missing for turn in turns]
