"""Which of a club's player rows stand for one person.

A guest gets a new row whenever their seat is renamed, restored or given to a regular, and the old
row keeps the name for history's sake. Only the change log ties the two together.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import itemgetter
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.dispatch import Signal

from tracker.clubs.models import Club, Player
from tracker.clubs.text import name_key
from tracker.plays.models import Action, Change, Kind, Seat

tracing = Signal()
"""Sent with a set of `players`. A receiver returns any other rows that it knows to be theirs."""

_Seat = dict[str, Any]
"""As the change log holds it."""


@dataclass(frozen=True)
class Identity:
    player: Player
    rows: frozenset[Player]
    """The player's own, and every other that stood for the same person."""
    names: frozenset[str]
    """All that those rows have been called."""
    plays: frozenset[int]
    """All that they ever sat in, deleted ones too."""

    def accounts(self) -> QuerySet[User]:
        """Those that are or were linked to the person, unless now another player's."""
        linked = {pk for row in self.rows for pk in (row.user_id, row.former_user_id) if pk}
        others = self.player.club.players.filter(user__in=linked)
        taken = others.exclude(pk__in=[row.pk for row in self.rows]).values("user")
        return User.objects.filter(pk__in=linked).exclude(pk__in=taken)

    def namesakes(self) -> QuerySet[Player]:
        """Those who share a name, with nothing to show that they are the same person."""
        keys = [name_key(name) for name in self.names]
        alike = Player.with_removed.filter(club=self.player.club, name_key__in=keys)
        return alike.exclude(pk__in=[row.pk for row in self.rows])


def identify(player: Player) -> Identity:
    lineups = _changed_lineups(player.club)
    links = list(_links(player.club, lineups.values()))
    rows: set[Player] = set()
    found = {player}
    while found:
        rows |= found
        found = {other for one, other in links if one in rows}
        found.update(Player.with_removed.filter(merged_into__in=rows), _deleted_regulars(rows))
        answers: list[tuple[Any, Any]] = tracing.send(Player, players=rows)
        found.update(*(theirs for _receiver, theirs in answers))
        found -= rows
    ids = {row.pk for row in rows}
    plays = set(Seat.objects.filter(player__in=ids).values_list("play", flat=True))
    plays.update(
        play
        for play, versions in lineups.items()
        if any(seat["player"] in ids for seats in versions for seat in seats)
    )
    return Identity(player, frozenset(rows), frozenset(_names_of(rows)), frozenset(plays))


def _names_of(rows: set[Player]) -> set[str]:
    changes = Change.objects.filter(kind=Kind.PLAYER, object_id__in=[row.pk for row in rows])
    return {row.name for row in rows} | {change.content["name"] for change in changes}


def _deleted_regulars(rows: set[Player]) -> QuerySet[Player]:
    """Such as an undone import leaves. Restoring their plays would seat whoever has the name."""
    regulars = {row for row in rows if not row.is_guest}
    alike = Player.with_removed.filter(
        club__in={row.club_id for row in regulars},
        name_key__in=[name_key(name) for name in _names_of(regulars)],
        is_guest=False,
    )
    others = alike.filter(is_removed=False).exclude(pk__in=[row.pk for row in rows])
    deleted = alike.filter(is_removed=True, merged_into=None)
    return deleted.exclude(name_key__in=others.values("name_key"))


def _changed_lineups(club: Club) -> dict[int, list[list[_Seat]]]:
    """The seats of each version, oldest first, of every play that has more than one."""
    changed = club.changes.filter(kind=Kind.PLAY).exclude(action=Action.CREATED)
    changes = Change.objects.filter(kind=Kind.PLAY, object_id__in=changed.values("object_id"))
    versions = changes.order_by("object_id", "number").values_list("object_id", "content")
    return {
        play: [content["players"] for _play, content in own]
        for play, own in groupby(versions.iterator(), itemgetter(0))
    }


def _links(club: Club, lineups: Iterable[list[list[_Seat]]]) -> Iterator[tuple[Player, Player]]:
    """Pairs in which whoever is the first is also the second."""
    swaps = [
        (left, came)
        for versions in lineups
        for before, after in pairwise(versions)
        if (left := _not_in(before, after)) and (came := _not_in(after, before))
    ]
    ids = {seat["player"] for left, came in swaps for seat in (*left, *came)}
    players = Player.with_removed.filter(club=club).in_bulk(ids)
    for left, came in swaps:
        for old, new in _successions(left, came, players):
            # A regular corrected to a guest of the same name is as likely a namesake.
            is_copy = new.is_guest and old.name_key == new.name_key
            if is_copy and (old.is_guest or old.merged_into_id):
                yield from [(new, old), (old, new)]
            elif old.is_guest:
                yield new, old


def _not_in(seats: list[_Seat], others: list[_Seat]) -> list[_Seat]:
    ids = {seat["player"] for seat in others}
    return [seat for seat in seats if seat["player"] not in ids]


def _successions(
    left: list[_Seat], came: list[_Seat], players: dict[int, Player]
) -> Iterator[tuple[Player, Player]]:
    """Who took whose seat in one step."""

    def name(seat: _Seat) -> str:
        return players[seat["player"]].name_key

    turn = itemgetter("turn_order")
    finish = itemgetter("place", "columns_claimed", "columns", "turn_order")
    surest_first: list[Callable[[_Seat, _Seat], bool]] = [
        lambda old, new: name(old) == name(new) and finish(old) == finish(new),
        lambda old, new: name(old) == name(new) and turn(old) == turn(new),
        lambda old, new: name(old) == name(new),
        lambda old, new: finish(old) == finish(new),
        lambda old, new: bool(turn(old)) and turn(old) == turn(new),
        lambda old, new: len(left) == len(came) == 1,
    ]
    left, came = list(left), list(came)
    for fits in surest_first:
        for old in list(left):
            if new := next((seat for seat in came if fits(old, seat)), None):
                left.remove(old)
                came.remove(new)
                yield players[old["player"]], players[new["player"]]
