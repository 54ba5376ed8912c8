"""Who has won a club's tournaments."""

from datetime import date
from typing import NamedTuple

from tracker.clubs.models import Club, Player
from tracker.plays.models import Play
from tracker.storage.bulk import batched
from tracker.tournaments.models import Tournament
from tracker.tournaments.progress import progress_of_each


class Title(NamedTuple):
    tournament: Tournament
    players: list[Player]
    """More than one where the title is shared."""
    date: date
    play: Play | None
    """The final, if one was played."""


def champions_of(club: Club) -> list[Title]:
    """The finished tournaments, latest first."""
    titles = [
        Title(one.tournament, one.champions, one.day, one.final.play if one.final else None)
        for batch in batched(club.tournaments.order_by("-pk"), 100)
        for one in progress_of_each(batch)
        if one.champions
    ]
    return sorted(titles, key=lambda title: title.date, reverse=True)
