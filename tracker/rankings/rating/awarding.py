"""The trophies' share of a `Revision`. It reads the changed players' rows and no others."""

from collections import defaultdict
from collections.abc import Mapping

from django.db.models import Count, Q

from games.board import COLUMNS, from_mask, to_mask
from tracker.clubs.models import Club
from tracker.plays.models import Moment
from tracker.rankings.models import Award, RatedSeat
from tracker.rankings.rating.cabinet import Cabinet, Earned
from tracker.rankings.rating.tallies import Totals
from tracker.rankings.trophies import FULL_TRAVERSE
from tracker.storage.bulk import batched, insert_rows
from tracker.storage.spool import Spool


class Awarding:
    def __init__(self, club: Club, since: Moment, cabinet: Cabinet) -> None:
        self.club, self.since, self._cabinet = club, since, cabinet
        self._in_doubt: dict[Earned, int] = {}
        """Those from the changed moment on that have not been earned again yet, with their ids."""
        self._new: Spool[list[Earned]] = Spool()

    def meet(self, totals: Mapping[int, Totals], has_later_seats: bool) -> None:
        """Wind these players back to the changed moment. Their totals must be as stored."""
        held = defaultdict(set)
        for pk, *row in Award.objects.filter(player__in=totals).values_list("pk", *Earned._fields):
            award = Earned._make(row)
            if (award.played_on, award.position) < self.since:
                held[award.player].add(award.trophy)
            else:
                self._in_doubt[award] = pk
        claims = {
            player: dict(zip(COLUMNS, own.columns, strict=True))
            for player, own in totals.items()
            if own.listed and FULL_TRAVERSE.slug not in held[player]
        }
        if has_later_seats:
            self._take_off_later(claims)
        for player in totals:
            claimed = (column for column, times in claims.get(player, {}).items() if times)
            self._cabinet.resume(player, held[player], to_mask(claimed))

    def collect(self) -> None:
        """Empty the cabinet. What is stored already, and still holds, is not written again."""
        earned = self._cabinet.earned
        if new := [one for one in earned if self._in_doubt.pop(one, None) is None]:
            self._new.add(new)
        earned.clear()

    def apply(self) -> None:
        for lost in batched(self._in_doubt.values(), 500):
            Award.objects.filter(pk__in=lost).delete()
        for rows in self._new:
            insert_rows(Award, ["club", *Earned._fields], ((self.club.pk, *row) for row in rows))

    def _take_off_later(self, claims: Mapping[int, dict[int, int]]) -> None:
        """Subtracting reads only seats that are being rated again; adding up would read all."""
        day, position = self.since
        later = Q(played_on__gt=day) | Q(position__gte=position)
        seats = RatedSeat.objects.filter(later, player__in=claims, played_on__gte=day)
        listed = seats.filter(column_mask__gt=0).values_list("player", "column_mask")
        for player, mask, times in listed.annotate(Count("pk")):
            for column in from_mask(mask or 0):
                claims[player][column] -= times
