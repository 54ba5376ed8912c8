"""The trophies' share of a `Revision`. It reads the changed players' rows and no others."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from django.db.models import Q

from games.board import COLUMNS, from_mask, to_mask
from tracker.clubs.models import Club
from tracker.plays.models import Moment
from tracker.rankings.models import Award, RatedSeat
from tracker.rankings.rating.cabinet import Cabinet, Earned
from tracker.rankings.rating.tallies import Progress, Totals
from tracker.rankings.trophies import FULL_TRAVERSE
from tracker.storage.bulk import batched, insert_rows
from tracker.storage.spool import Spool


class Awarding:
    def __init__(self, club: Club, since: Moment, cabinet: Cabinet) -> None:
        self.club, self.since, self._cabinet = club, since, cabinet
        self._in_doubt: dict[Earned, int] = {}
        """Those from the changed moment on that have not been earned again yet, with their ids."""
        self._new: Spool[list[Earned]] = Spool()

    def meet(self, totals: Mapping[int, Totals], progress: Mapping[int, Progress]) -> None:
        """Wind players back, given their totals as stored and their state at the changed moment."""
        held = defaultdict(set)
        for pk, *row in Award.objects.filter(player__in=totals).values_list("pk", *Earned._fields):
            award = Earned._make(row)
            if (award.played_on, award.position) < self.since:
                held[award.player].add(award.trophy)
            else:
                self._in_doubt[award] = pk
        collectors = {
            player: own
            for player, own in totals.items()
            if own.listed and player in progress and FULL_TRAVERSE.slug not in held[player]
        }
        claims = self._claims(collectors, progress)
        for player in totals:
            self._cabinet.resume(player, held[player], to_mask(+claims[player]))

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

    def _claims(
        self, totals: Mapping[int, Totals], progress: Mapping[int, Progress]
    ) -> defaultdict[int, Counter[int]]:
        """How often each had claimed each column by then.

        That is their earlier seats, or their totals less the later ones: whichever are fewer to
        read, which for today's play is none.
        """
        claims = defaultdict[int, Counter[int]](Counter)
        adding, subtracting = [], []
        for player, own in totals.items():
            earlier = progress[player].number
            if earlier < own.plays - earlier:
                adding.append(player)
                continue
            claims[player].update(dict(zip(COLUMNS, own.columns, strict=True)))
            subtracting += [player] * (earlier < own.plays)
        day, position = self.since
        before = Q(played_on__lte=day) & (Q(played_on__lt=day) | Q(position__lt=position))
        after = Q(played_on__gte=day) & (Q(played_on__gt=day) | Q(position__gte=position))
        for players, stretch, sign in ((adding, before, 1), (subtracting, after, -1)):
            seats = RatedSeat.objects.filter(stretch, player__in=players, column_mask__gt=0)
            for player, mask in seats.values_list("player", "column_mask"):
                claims[player].update(dict.fromkeys(from_mask(mask or 0), sign))
        return claims
