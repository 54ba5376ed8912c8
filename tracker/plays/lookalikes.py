"""Slips worth a question: a mistyped name, a player stored twice, or a game logged twice."""

from collections.abc import Iterable, Sequence
from itertools import combinations, groupby
from operator import attrgetter

from django.db.models import Count, QuerySet

from tracker.clubs.authors import Author
from tracker.clubs.models import Club, Player
from tracker.clubs.similar import NameMatcher
from tracker.clubs.text import sort_key
from tracker.plays.checking import CheckedPlay
from tracker.plays.models import Play
from tracker.plays.picking import worth_offering
from tracker.plays.rights import creation_by

MOST_NEAR = 6
Sitting = tuple[tuple[int, bool], ...]


def near_names(club: Club, players: Sequence[Player]) -> dict[int, list[str]]:
    """Seat → the existing names that its new one resembles."""
    new = {seat: one for seat, one in enumerate(players) if one.pk is None and not one.is_guest}
    if not new:
        return {}
    absent = club.players.regulars().exclude(pk__in=[one.pk for one in players if one.pk])
    matcher = NameMatcher(worth_offering(absent).values_list("name", flat=True))
    near = {
        seat: [*dict.fromkeys([*matcher.resembling(one.name), *matcher.begun_by(one.name)])]
        for seat, one in new.items()
    }
    return {seat: sorted(names[:MOST_NEAR], key=sort_key) for seat, names in near.items() if names}


def stored_twice(regulars: QuerySet[Player]) -> list[tuple[Player, Player]]:
    """Pairs of one name, the older first. Those who shared a play are two people, and left out."""
    repeated = regulars.order_by().values("name_key").annotate(n=Count("pk")).filter(n__gt=1)
    found = regulars.filter(name_key__in=repeated.values("name_key")).order_by("name_key", "pk")
    pairs = [
        (older, newer)
        for _key, namesakes in groupby(found, attrgetter("name_key"))
        for older, newer in combinations(namesakes, 2)
        if not older.seats.filter(play__seats__player=newer).exists()
    ]
    return sorted(pairs, key=lambda pair: pair[0].sort_key)


def double_of(player: Player) -> Player | None:
    """Another player of the same name, with whom this one could be merged."""
    pairs = stored_twice(player.club.players.regulars().filter(name_key=player.name_key))
    return next((one for pair in pairs if player in pair for one in pair if one != player), None)


def sitting(seats: Iterable[tuple[int | None, bool, bool]]) -> Sitting | None:
    """What two plays of one day share if they may be one game: who sat, and who won.

    Each seat is a player's id, whether they are a guest, and whether they won. None if the
    play can be like no other, having a new player or nothing but guests.
    """
    table = [(0 if is_guest else player, won) for player, is_guest, won in seats]
    known = sorted((player, won) for player, won in table if player is not None)
    return tuple(known) if len(known) == len(table) and known[-1][0] else None


def sitting_of(checked: CheckedPlay) -> Sitting | None:
    return sitting((one.pk, one.is_guest, finish.winner) for one, finish in checked.by_place())


def logged_by_another(club: Club, checked: CheckedPlay, user: Author) -> Play | None:
    """A play of the same date, players and winner that someone else has logged."""
    if not (table := sitting_of(checked)):
        return None
    regular, won = table[-1]
    plays = club.plays.filter(played_on=checked.played_on, player_count=len(table))
    for play in plays.filter(seats__player=regular, seats__winner=won).newest_first().with_seats():
        seats = ((seat.player_id, seat.player.is_guest, seat.winner) for seat in play.seats.all())
        if sitting(seats) == table and not creation_by(user, play).exists():
            return play
    return None
