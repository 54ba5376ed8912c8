"""Plays in a file that the club may have already, logged by hand or from another file."""

from collections import defaultdict
from collections.abc import Container, Iterable
from datetime import date
from itertools import chain, groupby
from operator import itemgetter

from tracker.clubs.models import Club
from tracker.plays.checking import CheckedPlay
from tracker.plays.lookalikes import Sitting, sitting, sitting_of


class TwinFinder:
    def __init__(self, club: Club, accounted_for: Container[int]) -> None:
        """`accounted_for` has the plays that the file's own rows are known to stand for."""
        self.club, self.accounted_for = club, accounted_for
        self._days: set[date] = set()
        self._plays: defaultdict[tuple[date, Sitting | None], list[int]] = defaultdict(list)

    def look_at(self, days: Iterable[date | None]) -> None:
        new = {day for day in days if day} - self._days
        self._days |= new
        # Rated seats, since those of the import under way are not among them yet.
        seats = self.club.rated_seats.filter(played_on__in=new).order_by("played_on", "position")
        rows = seats.values_list("played_on", "play", "player", "is_guest", "winner").iterator()
        friendlies = self.club.plays.filter(rated=False, played_on__in=new).order_by("pk")
        unrated = friendlies.values_list(
            "played_on", "pk", "seats__player", "seats__player__is_guest", "seats__winner"
        )
        for (day, play), table in groupby(chain(rows, unrated), itemgetter(0, 1)):
            if play not in self.accounted_for:
                self._plays[day, sitting(row[2:] for row in table)].append(play)

    def has_twin(self, play: CheckedPlay) -> bool:
        """Each stored play is the twin of one at most, so that a rematch still comes in."""
        table = sitting_of(play) if self._plays else None
        alike = self._plays.get((play.played_on, table), []) if table else []
        while alike:
            if alike.pop() not in self.accounted_for:
                return True
        return False
