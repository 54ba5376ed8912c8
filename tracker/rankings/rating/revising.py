"""Work out what a change does to the rated tables, by reading alone; then write that at once.

Only the changed plays are counted again. Later ones keep their rows, and get new ratings in them.
"""

import heapq
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date
from functools import cache, lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from django.db.models import Case, CharField, F, IntegerField, OuterRef, Q, Subquery, When
from django.db.models.functions import Cast

from games.results import Finish
from tracker.clubs.models import Club
from tracker.plays.models import Moment, Play
from tracker.rankings.models import Matchup, RatedSeat, Standing
from tracker.rankings.rating.awarding import Awarding
from tracker.rankings.rating.cabinet import SeatedPlay
from tracker.rankings.rating.replay import (
    RATED_FIELDS,
    PastPlay,
    advance,
    from_moment,
    past_plays,
    plays_since,
    rate,
)
from tracker.rankings.rating.tables import MATCHUPS, SEAT_COUNTS, STANDINGS, TotalsTable, Values
from tracker.rankings.rating.tallies import Outcome, Progress, Tallies, Totals
from tracker.storage.bulk import add_to_rows, batched, insert_rows
from tracker.storage.spool import Spool
from tracker.storage.updates import Updates

PLAYS_AT_ONCE = 1000
RIVALRIES_IN_MEMORY = 50_000
_SORTED_IN_MEMORY = 20_000
_IDS = 500
# No index has these, which is what makes changing them cheap.
_RATINGS = ["win_chance", "rating_change", *Progress._fields[2:]]
# As text and numbers, since converting each row's date and flags would take as long as rating it.
_KEPT: list[Any] = [
    *("play", Cast("played_on", CharField()), "position", "variant", "pk", "number"),
    Case(When(is_guest=False, then="player"), output_field=IntegerField()),
    "column_mask",
    *(Cast("winner", IntegerField()), "place", "columns_claimed", "turn_order"),
]
_day = lru_cache(maxsize=1)(date.fromisoformat)


class KeptPlay(NamedTuple):
    """One that has not changed, as its rated seats hold it."""

    played_on: date
    position: int
    variant: str
    rows: Sequence[int]
    numbers: Sequence[int]
    players: Sequence[int | None]
    finishes: list[Finish]
    id: int
    masks: Sequence[int | None]


class Revision:
    def __init__(self, club: Club, since: Moment, plays: Collection[int] | None) -> None:
        """Call it inside a transaction or a snapshot. `plays` are as `history_changed` has them."""
        self.club, self.since = club, since
        stretches = [club.rated_seats.filter(stretch) for stretch in from_moment(since)]
        self._later = [seats for seats in stretches if seats.exists()]
        self._changed = set(self._all_since() if plays is None else plays)
        self._tallies = Tallies()
        self._awarding = Awarding(club, since, self._tallies.cabinet)
        self._met: set[int | None] = {None}
        self._gone: list[int] = []
        self._rivalries: Spool[list[Values]] = Spool()
        self._added: Spool[list[Values]] = Spool()
        self._ratings = Updates(RatedSeat, _RATINGS)
        self._numbers = Updates(RatedSeat, ["number"])
        self._renumbered: set[int] = set()
        if self._later:
            self._take_back()
        self._replay()
        self._spill_rivalries()

    def stage(self) -> None:
        """Get ready to `apply`, outside any transaction."""
        self._ratings.stage()
        self._numbers.stage()

    def apply(self) -> None:
        """Call it inside a transaction, and only if the rated tables are as they were read."""
        club, tallies = self.club, self._tallies
        for plays in batched(self._gone, _IDS):
            RatedSeat.objects.filter(play__in=plays).delete()
        self._ratings.apply()
        self._numbers.apply()  # as negatives, so that no two are equal on the way
        for players in batched(self._renumbered, _IDS):
            RatedSeat.objects.filter(player__in=players, number__lt=0).update(number=-F("number"))
        for rows in self._added:
            insert_rows(RatedSeat, ["club", *RATED_FIELDS], rows)
        self._awarding.apply()
        for rows in self._rivalries:
            self._add_to(MATCHUPS, rows)
        for table in SEAT_COUNTS:
            self._add_to(table, table.rows(tallies))
        for players in batched(filter(None, self._met), _IDS):
            Standing.objects.filter(pk__in=players).delete()
            if self._gone:
                Matchup.objects.filter(player__in=players, plays=0).delete()
        standings = ((club.pk, *row) for row in STANDINGS.rows(tallies))
        insert_rows(Standing, ["club", *STANDINGS.key, *STANDINGS.values], standings)
        for table in SEAT_COUNTS if self._gone else ():
            table.of(club).filter(seats=0).delete()

    def _all_since(self) -> Iterator[int]:
        for seats in self._later:
            yield from seats.values_list("play", flat=True).iterator()
        for stretch in from_moment(self.since):
            yield from self.club.plays.filter(stretch).values_list("pk", flat=True).iterator()

    def _take_back(self) -> None:
        for plays in batched(sorted(self._changed), _IDS):
            rows = RatedSeat.objects.filter(play__in=plays).order_by("play_id")
            seats = list(map(Outcome._make, rows.values_list(*Outcome._fields)))
            self._meet(seat.player for seat in seats if not seat.is_guest)
            for play, table in groupby(seats, itemgetter(0)):
                self._tallies.count(list(table), times=-1)
                self._gone.append(play)
            self._spill_rivalries(keep=RIVALRIES_IN_MEMORY)

    def _replay(self) -> None:
        club, tallies = self.club.pk, self._tallies
        in_order = heapq.merge(self._as_they_are(), self._kept(), key=itemgetter(0, 1))
        for plays in batched(in_order, PLAYS_AT_ONCE):
            self._meet(player for play in plays for player in _regulars(play))
            added, ratings, numbers = [], [], []
            for play in plays:
                if isinstance(play, PastPlay):
                    added += [(club, *seat.row) for seat in rate(play, tallies)]
                    continue
                day, position, variant, rows, old_numbers, players, finishes, pk, masks = play
                seated = SeatedPlay(day, position, variant, pk, players, finishes, masks)
                tallies.cabinet.judge(seated, tallies.progress)
                rated = advance(tallies.progress, day, variant, players, finishes)
                for seat, (chance, change, after) in enumerate(rated):
                    ratings.append((chance, change, *after[2:], rows[seat]))
                    if after.number != old_numbers[seat]:
                        numbers.append((-after.number, rows[seat]))
                        self._renumbered.add(players[seat] or 0)
            if added:
                self._added.add(added)
            self._ratings.add(ratings)
            self._numbers.add(numbers)
            self._awarding.collect()
            self._spill_rivalries(keep=RIVALRIES_IN_MEMORY)

    def _as_they_are(self) -> Iterable[PastPlay | KeptPlay]:
        """The changed plays that are not deleted, in the order played."""
        if len(self._changed) > _SORTED_IN_MEMORY:
            plays = plays_since(self.club, self.since)
            return (play for play in plays if play.seats[0].play in self._changed)
        batches = (Play.objects.filter(pk__in=ids) for ids in batched(self._changed, _IDS))
        return sorted((play for one in batches for play in past_plays(one)), key=itemgetter(0, 1))

    def _kept(self) -> Iterator[KeptPlay]:
        for stretch in self._later:
            for play, seats in groupby(
                stretch.order_by("played_on", "position").values_list(*_KEPT).iterator(),
                itemgetter(0),
            ):
                if play not in self._changed:
                    _play, days, positions, variants, ids, numbers, players, masks, *results = zip(
                        *seats, strict=True
                    )
                    finishes = [*map(_finish, *results)]
                    facts = _day(days[0]), positions[0], variants[0]
                    yield KeptPlay(*facts, ids, numbers, players, finishes, play, masks)

    def _meet(self, players: Iterable[int | None]) -> None:
        """Load their totals as they are now, and their state as it was at the changed moment."""
        new = set(players) - self._met
        self._met |= new
        tallies, split = self._tallies, len(Progress._fields)
        for batch in batched(new, _IDS):
            standings = Standing.objects.filter(pk__in=batch)
            totals = {}
            for player, *row in standings.values_list("pk", *STANDINGS.values):
                tallies.totals[player] = totals[player] = Totals(*row[split:])
                if not self._later:
                    tallies.progress[player] = Progress._make(row[:split])
            if self._later:
                day, position = self.since
                before = Q(played_on__lt=day) | Q(position__lt=position)
                own = RatedSeat.objects.filter(before, player=OuterRef("pk"), played_on__lte=day)
                latest = Subquery(own.order_by("-played_on", "-number").values("pk")[:1])
                seats = RatedSeat.objects.filter(pk__in=standings.values(latest=latest))
                for player, *progress in seats.values_list("player", *Progress._fields):
                    tallies.progress[player] = Progress._make(progress)
            self._awarding.meet(totals, tallies.progress)

    def _spill_rivalries(self, keep: int = 0) -> None:
        if len(self._tallies.rivalries) > keep:
            self._rivalries.add([row for row in MATCHUPS.rows(self._tallies) if any(row[2:])])
            self._tallies.rivalries.clear()

    def _add_to(self, table: TotalsTable, rows: Iterable[Values]) -> None:
        own = ((self.club.pk, *row) for row in rows)
        add_to_rows(table.model, ["club", *table.key], table.values, own)


def _regulars(play: PastPlay | KeptPlay) -> Iterable[int | None]:
    if isinstance(play, KeptPlay):
        return play.players
    return (seat.player for seat in play.seats if not seat.is_guest)


@cache
def _finish(winner: int, place: int, count: int | None, turn: int | None) -> Finish:
    return Finish(bool(winner), place, count, None, turn)
