"""The records and milestones of one night."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from tracker.clubs.models import Club
from tracker.rankings.method import PROVISIONAL_PLAYS
from tracker.rankings.models import RatedSeat

SHORTEST_STREAK = 3
MILESTONES = (10, 25, 50)  # and every hundred


class Record(NamedTuple):
    kind: str
    player: int
    text: str


def records_broken(club: Club, day: date, seats: Sequence[RatedSeat]) -> list[Record]:
    """`seats` are that night's. A newcomer's rating is too loose to set a record."""
    if not seats:
        return []
    established = [seat for seat in seats if seat.number > PROVISIONAL_PLAYS]
    found = list(_club_records(club, day, seats, established))
    club_best = {record.player for record in found if record.kind == "highest_rating"}
    peaks = {s.player_id: s for s in established if s.mean == s.peak and s.rating_change > 0}
    for player, seat in peaks.items():
        if player not in club_best:
            wording = _("%(name)s reached a personal best rating of %(rating).0f.")
            found.append(_record("personal_best", seat, wording))
    for seat in seats:
        if seat.number in MILESTONES or seat.number % 100 == 0:
            found.append(_record("milestone", seat, _("%(name)s has now played %(number)d games.")))
    return found


def _club_records(
    club: Club, day: date, seats: Sequence[RatedSeat], established: Sequence[RatedSeat]
) -> Iterator[Record]:
    # Looking for one seat as good is quick on an ordinary night; finding the best never is.
    earlier = club.rated_seats.filter(played_on__lt=day, is_guest=False)
    longest = max(seats, key=lambda seat: seat.streak)
    if (
        longest.streak >= SHORTEST_STREAK
        and not earlier.filter(streak__gte=longest.streak).exists()
    ):
        wording = _("%(name)s set a club record of %(streak)d wins in a row.")
        yield _record("longest_streak", longest, wording)
    earlier = earlier.filter(number__gt=PROVISIONAL_PLAYS)
    highest = max(established, key=lambda seat: seat.mean, default=None)
    if highest and _unmatched(earlier, mean__gte=highest.mean):
        wording = _("%(name)s reached %(rating).0f, the club’s highest rating yet.")
        yield _record("highest_rating", highest, wording)
    upset = min((s for s in established if s.winner), key=lambda s: s.win_chance, default=None)
    if upset and _unmatched(earlier.filter(winner=True), win_chance__lte=upset.win_chance):
        wording = _("%(name)s won with a %(chance).0f%% chance, the club’s biggest upset yet.")
        yield _record("biggest_upset", upset, wording)


def _unmatched(earlier: QuerySet[RatedSeat], **as_good: float) -> bool:
    return earlier.exists() and not earlier.filter(**as_good).exists()


def _record(kind: str, seat: RatedSeat, wording: str) -> Record:
    values = {
        "name": seat.player.name,
        "rating": seat.rating,
        "streak": seat.streak,
        "number": seat.number,
        "chance": 100 * seat.win_chance,
    }
    return Record(kind, seat.player_id, wording % values)
