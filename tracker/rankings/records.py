"""The records and milestones of one night."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from django.db.models import Exists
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
    longest = max(seats, key=lambda seat: seat.streak)
    highest = max(established, key=lambda seat: seat.mean, default=None)
    upset = min((s for s in established if s.winner), key=lambda s: s.win_chance, default=None)
    # Looking for one seat as good is quick on an ordinary night; finding the best never is.
    earlier = club.rated_seats.filter(played_on__lt=day, is_guest=False)
    settled = earlier.filter(number__gt=PROVISIONAL_PLAYS)
    wins = settled.filter(winner=True)
    has_a_past, as_long, as_high, as_unlikely = (
        Club.objects.filter(pk=club.pk)
        .values_list(
            Exists(wins),
            Exists(earlier.filter(streak__gte=longest.streak)),
            Exists(settled.filter(mean__gte=highest.mean) if highest else settled),
            Exists(wins.filter(win_chance__lte=upset.win_chance) if upset else wins),
        )
        .get()
    )
    if longest.streak >= SHORTEST_STREAK and not as_long:
        wording = _("%(name)s set a club record of %(streak)d wins in a row.")
        yield _record("longest_streak", longest, wording)
    if highest and has_a_past and not as_high:
        wording = _("%(name)s reached %(rating).0f, the club’s highest rating yet.")
        yield _record("highest_rating", highest, wording)
    if upset and has_a_past and not as_unlikely:
        wording = _("%(name)s won with a %(chance).0f%% chance, the club’s biggest upset yet.")
        yield _record("biggest_upset", upset, wording)


def _record(kind: str, seat: RatedSeat, wording: str) -> Record:
    values = {
        "name": seat.player.name,
        "rating": seat.rating,
        "streak": seat.streak,
        "number": seat.number,
        "chance": 100 * seat.win_chance,
    }
    return Record(kind, seat.player_id, wording % values)
