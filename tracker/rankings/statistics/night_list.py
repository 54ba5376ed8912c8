"""The dates on which a club played, and who won each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from operator import attrgetter

from django.db.models import QuerySet

from tracker.clubs.text import sort_key
from tracker.rankings.filters import Selection
from tracker.rankings.models import RatedSeat
from tracker.rankings.rating.tallies import Score
from tracker.rankings.rows import SCORE_SUMS
from tracker.rankings.statistics.nights import by_person, night_merit, night_row

_SUMS = {name: SCORE_SUMS[name] for name in ("plays", "wins", "expected_twelfths")}


@dataclass(kw_only=True)
class Attendee(Score):
    player: int
    name: str
    guest: bool = False


@dataclass(frozen=True)
class Night:
    played_on: date
    plays: int
    player_count: int
    guest_count: int
    winners: list[Attendee]
    guest_winners: list[Attendee]


def latest_days(selection: Selection, count: int, before: date | None = None) -> list[date]:
    """The last dates with a selected play that counts, newest first."""
    seats = selection.seats().filter(played_on__lt=before) if before else selection.seats()
    days = seats.order_by("-played_on").values_list("played_on", flat=True).distinct()
    return list(days[:count])


def nights_on(selection: Selection, days: Sequence[date]) -> list[Night]:
    """What each day's recap says of its size and winners, in two queries for them all."""
    if not days:
        return []
    # The period is left out as in `Selection.seats_on`, and for the same reason.
    span = min(days), max(days)
    seats = selection.club.rated_seats.filter(played_on__range=span, **selection.kind_of_play)
    present = defaultdict[date, list[Attendee]](list)
    for day, attendee in (*_regulars(seats), *_guests(seats)):
        present[day].append(attendee)
    return [_night(day, present[day]) for day in days]


def _regulars(seats: QuerySet[RatedSeat]) -> Iterator[tuple[date, Attendee]]:
    own = seats.filter(is_guest=False).values_list("played_on", "player", "player__name")
    for day, player, name, *score in own.annotate(**_SUMS):
        yield day, Attendee(*score, player=player, name=name)


def _guests(seats: QuerySet[RatedSeat]) -> Iterator[tuple[date, Attendee]]:
    guests = seats.filter(is_guest=True).select_related("player")
    in_order = guests.order_by("played_on", "position", "pk")
    for day, night in groupby(in_order.iterator(), attrgetter("played_on")):
        for own in by_person(list(night)):
            row = night_row(own, own[-1].rating)
            score = row.plays, row.wins, row.expected_twelfths
            yield day, Attendee(*score, player=row.player, name=row.name, guest=True)


def _night(day: date, present: list[Attendee]) -> Night:
    top = min(map(night_merit, present))
    best = [one for one in present if night_merit(one) == top]
    best.sort(key=lambda one: sort_key(one.name))
    guests = sum(one.guest for one in present)
    return Night(
        day,
        plays=sum(one.wins for one in present),
        player_count=len(present) - guests,
        guest_count=guests,
        winners=[one for one in best if not one.guest],
        guest_winners=[one for one in best if one.guest],
    )
