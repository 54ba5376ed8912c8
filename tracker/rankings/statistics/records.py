"""The records and milestones of one night.

A record is a figure that, as shown, beats every other up to the end of that night: also those of
guests, of provisional players and of plays that a filter hides.
"""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Subquery
from django.utils.translation import gettext as _

from tracker.clubs.guests import shown_name
from tracker.clubs.models import Club
from tracker.rankings.method import BASE_RATING, NEWCOMER, POINTS, PROVISIONAL_PLAYS, rating_of
from tracker.rankings.models import RatedSeat, Standing
from tracker.rankings.rounding import rounded
from tracker.web.formats import ordinal

SHORTEST_STREAK = 3
MILESTONES = (10, 25, 50)  # and every hundred


class Record(NamedTuple):
    kind: str
    player: int
    text: str


Feat = tuple[RatedSeat, Record]


def records_broken(club: Club, day: date, seats: Sequence[RatedSeat]) -> list[Record]:
    """The records set in `seats`, which are some or all of that night's."""
    if not seats:
        return []
    night = list(
        club.rated_seats.filter(played_on=day).select_related("player").order_by("position", "pk")
    )
    feats = list(_club_records(club, day, night))
    club_best = {record.player for _seat, record in feats if record.kind == "highest_rating"}
    feats += _personal_bests(day, [seat for seat in night if seat.player_id not in club_best])
    feats += _milestones(night)
    chosen = set(seats)
    return [record for seat, record in feats if seat in chosen]


def _club_records(club: Club, day: date, night: Sequence[RatedSeat]) -> Iterator[Feat]:
    longest = _unmatched(night, lambda seat: seat.streak)
    highest = _unmatched(night, lambda seat: seat.rating)
    upset = _unmatched([seat for seat in night if seat.winner], lambda s: -100 * s.win_chance)
    # Looking for one seat as good is quick on an ordinary night; finding the best never is.
    earlier = club.rated_seats.filter(played_on__lt=day)
    wins = earlier.filter(winner=True)
    has_a_past, as_long, as_high, as_unlikely = (
        Club.objects.filter(pk=club.pk)
        .values_list(
            Exists(wins.filter(number__gt=PROVISIONAL_PLAYS)),
            Exists(earlier.filter(streak__gte=longest.streak) if longest else earlier),
            Exists(earlier.filter(mean__gte=_lowest_mean_like(highest)) if highest else earlier),
            Exists(wins.filter(win_chance__lt=(_chance(upset) + 0.5) / 100) if upset else wins),
        )
        .get()
    )
    if longest and longest.streak >= SHORTEST_STREAK and not as_long:
        # Among the plays of a filter, a player's page may show a longer run.
        wording = _("%(name)s set a club record of %(streak)d wins in a row, counting every play.")
        yield _feat("longest_streak", longest, wording)
    if highest and _is_established(highest) and has_a_past and not as_high:
        wording = _("%(name)s reached %(rating)d, the club’s highest rating yet.")
        yield _feat("highest_rating", highest, wording)
    if upset and _is_established(upset) and has_a_past and not as_unlikely:
        wording = _("%(name)s won with a %(chance)d%% chance, the club’s biggest upset yet.")
        yield _feat("biggest_upset", upset, wording)


def _personal_bests(day: date, night: Sequence[RatedSeat]) -> Iterator[Feat]:
    # In the order of their ratings, so that each player's highest seat is the one that stays.
    highest = {seat.player_id: seat for seat in sorted(night, key=lambda seat: seat.mean)}
    before = RatedSeat.objects.filter(player=OuterRef("pk"), played_on__lt=day)
    peak = Subquery(before.order_by("-played_on", "-number").values("peak")[:1])
    at_a_peak = [player for player, seat in highest.items() if seat.mean == seat.peak]
    peaks = dict(Standing.objects.filter(pk__in=at_a_peak).values_list("pk", peak))
    for player, seat in highest.items():
        to_beat = rounded(rating_of(peaks.get(player) or NEWCOMER.mean))
        if player in peaks and _is_established(seat) and rounded(seat.rating) > to_beat:
            wording = _("%(name)s reached a personal best rating of %(rating)d.")
            yield _feat("personal_best", seat, wording)


def _milestones(night: Sequence[RatedSeat]) -> Iterator[Feat]:
    for seat in night:
        if seat.number in MILESTONES or seat.number % 100 == 0:
            yield _feat("milestone", seat, _("%(name)s played their %(nth)s game."))


def _unmatched(
    seats: Sequence[RatedSeat], figure: Callable[[RatedSeat], float]
) -> RatedSeat | None:
    """The seat with the highest figure, unless another player's is shown as the same."""
    if not (best := max(seats, key=figure, default=None)):
        return None
    shown = rounded(figure(best))
    others = (seat for seat in seats if seat.player_id != best.player_id)
    return None if any(rounded(figure(seat)) == shown for seat in others) else best


def _is_established(seat: RatedSeat) -> bool:
    """A newcomer's rating is too loose to set a record, though it can stand in the way of one."""
    return seat.number > PROVISIONAL_PLAYS


def _lowest_mean_like(seat: RatedSeat) -> float:
    """The lowest mean that is shown as the same rating."""
    return (int(rounded(seat.rating)) - 0.5 - BASE_RATING) / POINTS


def _chance(seat: RatedSeat) -> int:
    return int(rounded(100 * seat.win_chance))


def _feat(kind: str, seat: RatedSeat, wording: str) -> Feat:
    values = {
        "name": shown_name(seat.player.name),
        "rating": rounded(seat.rating),
        "streak": seat.streak,
        "nth": ordinal(seat.number),
        "chance": _chance(seat),
    }
    return seat, Record(kind, seat.player_id, wording % values)
