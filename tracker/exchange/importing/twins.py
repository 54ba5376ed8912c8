"""Plays in a file that may have been logged by hand already."""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from itertools import groupby
from operator import itemgetter

from django.db.models import Exists, OuterRef

from tracker.clubs.models import Club
from tracker.exchange.models import PlayKey
from tracker.plays.checking import CheckedPlay

Table = frozenset[tuple[int | None, bool]]
"""Who sat, with None for guests, and whether each won."""


class TwinFinder:
    def __init__(self, club: Club) -> None:
        self.club = club
        self._days: set[date] = set()
        self._unmatched: Counter[tuple[date, Table]] = Counter()

    def look_at(self, days: Iterable[date | None]) -> None:
        new = {day for day in days if day} - self._days
        self._days |= new
        imported = Exists(PlayKey.objects.filter(play=OuterRef("play")))
        seats = self.club.rated_seats.filter(~imported, played_on__in=new)
        rows = seats.order_by("played_on", "position").values_list(
            "played_on", "position", "player", "is_guest", "winner"
        )
        for (day, _position), table in groupby(rows, itemgetter(0, 1)):
            seated = frozenset((None if guest else who, won) for *_at, who, guest, won in table)
            self._unmatched[day, seated] += 1

    def has_twin(self, play: CheckedPlay) -> bool:
        """Each logged play is the twin of one at most, so that a rematch still comes in."""
        if not self._unmatched:
            return False
        seated = frozenset(
            (None if player.is_guest else player.pk or 0, finish.winner)
            for player, finish in play.by_place()
        )
        if found := self._unmatched[play.played_on, seated] > 0:
            self._unmatched[play.played_on, seated] -= 1
        return found
