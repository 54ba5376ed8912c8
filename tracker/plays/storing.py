"""Every statement that writes a play or a seat. Only the `Writer` may call these."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any, Protocol
from uuid import uuid4

from django.db.models import F, Max

from tracker.clubs.models import Club, Player
from tracker.plays.checking import CheckedPlay
from tracker.plays.contents import play_content, player_content
from tracker.plays.drafts import FACTS
from tracker.plays.models import Action, Kind, Moment, Play, Seat, pack_columns
from tracker.storage.bulk import batched, insert_rows

BATCH = 500


class Journal(Protocol):
    """The side of a writer that is told of each change."""

    club: Club

    def log(self, kind: Kind, action: Action, contents: Iterable[dict[str, Any]]) -> None: ...

    def touch(self, moment: Moment) -> None: ...


def add_plays(writer: Journal, checked: Sequence[CheckedPlay], request_key: str = "") -> list[Play]:
    positions = last_positions(writer.club, {play.played_on for play in checked})
    plays = []
    for one in checked:
        positions[one.played_on] += 1
        play = Play(club=writer.club, uuid=one.uuid or uuid4(), request_key=request_key)
        _fill(play, one, positions[one.played_on])
        plays.append(play)
    Play.objects.bulk_create(plays)
    _seat(writer, Action.CREATED, list(zip(plays, checked, strict=True)))
    return plays


def replace_play(writer: Journal, play: Play, checked: CheckedPlay, action: Action) -> None:
    position = play.position
    if checked.played_on != play.played_on:
        position = last_positions(writer.club, [checked.played_on])[checked.played_on] + 1
    writer.touch(play.moment)
    _fill(play, checked, position)
    play.is_deleted = False
    play.version += 1
    play.save()
    Seat.objects.filter(play=play).delete()
    _seat(writer, action, [(play, checked)])


def swap_plays(writer: Journal, play: Play, other: Play) -> None:
    Play.objects.filter(pk=play.pk).update(position=0)  # out of the way of the unique constraint
    play.position, other.position = other.position, play.position
    for moved in (other, play):
        moved.version += 1
        moved.save()
        writer.touch(moved.moment)
        writer.log(Kind.PLAY, Action.UPDATED, [play_content(moved)])


def delete_plays(writer: Journal, plays: Sequence[Play]) -> None:
    for play in plays:
        play.is_deleted = True
        play.version += 1
        writer.touch(play.moment)
    writer.log(Kind.PLAY, Action.DELETED, map(play_content, plays))
    Seat.objects.filter(play__in=plays).delete()
    deleted = Play.objects.filter(pk__in=[play.pk for play in plays])
    deleted.update(is_deleted=True, version=F("version") + 1)


def release_uuids(writer: Journal, ids: Iterable[int]) -> None:
    deleted = Play.with_deleted.filter(club=writer.club, is_deleted=True)
    for batch in batched(ids, BATCH):
        deleted.bulk_update([Play(pk=pk, uuid=uuid4()) for pk in batch], ["uuid"])


def move_seats(writer: Journal, player: Player, into: Player) -> None:
    play_ids = list(player.seats.order_by("play").values_list("play", flat=True))
    player.seats.update(player=into)
    for batch in batched(play_ids, BATCH):
        plays = Play.objects.filter(pk__in=batch)
        plays.update(version=F("version") + 1)
        moved = list(plays.prefetch_related("seats"))
        writer.log(Kind.PLAY, Action.UPDATED, map(play_content, moved))
        writer.touch(min(play.moment for play in moved))


def add_new_players(writer: Journal, players: Iterable[Player]) -> None:
    if new := list({id(player): player for player in players if player.pk is None}.values()):
        Player.objects.bulk_create(new)
        writer.log(Kind.PLAYER, Action.CREATED, map(player_content, new))


def last_positions(club: Club, days: Iterable[date]) -> dict[date, int]:
    positions = dict.fromkeys(days, 0)
    # Deleted plays count, so that each can return to its own place.
    plays = Play.with_deleted.filter(club=club)
    if len(positions) == 1:  # one seek, where grouping would read the whole day
        (day,) = positions
        return {day: plays.filter(played_on=day).aggregate(last=Max("position"))["last"] or 0}
    taken = plays.filter(played_on__in=positions).values_list("played_on").annotate(Max("position"))
    return positions | dict(taken)


def _fill(play: Play, checked: CheckedPlay, position: int) -> None:
    for name, value in checked.facts.items():
        setattr(play, FACTS[name].attname, value)
    play.position = position
    play.player_count = len(checked.players)
    play.places_assigned = checked.result.places_assigned


def _seat(writer: Journal, action: Action, pairs: Sequence[tuple[Play, CheckedPlay]]) -> None:
    add_new_players(writer, (player for _play, checked in pairs for player in checked.players))
    seated = [(play, checked.seats()) for play, checked in pairs]
    insert_rows(
        Seat,
        ["play", "player", "winner", "place", "columns_claimed", "column_mask", "turn_order"],
        (
            (play.pk, player, winner, place, count, pack_columns(columns), turn_order)
            for play, seats in seated
            for player, (winner, place, count, columns, turn_order) in seats
        ),
    )
    writer.log(Kind.PLAY, action, (play_content(play, seats) for play, seats in seated))
    writer.touch(min(play.moment for play, _seats in seated))
