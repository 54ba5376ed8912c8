"""Every statement that writes a play or a seat. Only the `Writer` may call these."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any, Protocol
from uuid import uuid4

from django.db import connection
from django.db.models import F, Max

from games.results import Finish
from tracker.clubs.models import Club, Player
from tracker.plays.checking import CheckedPlay
from tracker.plays.contents import play_content, player_content
from tracker.plays.drafts import FACTS
from tracker.plays.models import Action, Kind, Moment, Play, Seat, pack_columns, unpack_columns
from tracker.storage.bulk import batched, insert_rows
from tracker.storage.updates import Updates

BATCH = 500


class Journal(Protocol):
    """The side of a writer that is told of each change."""

    club: Club

    def log(self, kind: Kind, action: Action, contents: Iterable[dict[str, Any]]) -> None: ...

    def touch(self, moment: Moment, plays: Iterable[int]) -> None: ...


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
    is_same_result = not play.is_deleted and checked.has_result_of(play)
    if not is_same_result:
        writer.touch(play.moment, [play.pk])
    _fill(play, checked, position)
    play.is_deleted = False
    play.version += 1
    play.save()
    if is_same_result:  # so no rating can have changed
        writer.log(Kind.PLAY, action, [play_content(play)])
        return
    Seat.objects.filter(play=play).delete()
    _seat(writer, action, [(play, checked)])


def swap_plays(writer: Journal, play: Play, other: Play) -> None:
    Play.objects.filter(pk=play.pk).update(position=0)  # out of the way of the unique constraint
    play.position, other.position = other.position, play.position
    for moved in (other, play):
        moved.version += 1
        moved.save()
        writer.touch(moved.moment, [moved.pk])
        writer.log(Kind.PLAY, Action.UPDATED, [play_content(moved)])


def delete_plays(writer: Journal, ids: Sequence[int]) -> list[int]:
    plays = list(writer.club.plays.filter(pk__in=ids).order_by("pk"))
    if not plays:
        return []
    ids = [play.pk for play in plays]
    seats, guests = defaultdict(list), []
    rows = (
        Seat.objects.filter(play__in=ids)
        .order_by("play_id", "place", "id")
        .values_list(
            *("play", "player", "player__is_guest"),
            *("winner", "place", "columns_claimed", "column_mask", "turn_order"),
        )
    )
    for pk, player, is_guest, winner, place, count, mask, turn in rows:
        seats[pk].append((player, Finish(winner, place, count, unpack_columns(mask), turn)))
        guests += [player] * is_guest
    for play in plays:
        play.version += 1
    writer.log(Kind.PLAY, Action.DELETED, (play_content(play, seats[play.pk]) for play in plays))
    writer.touch(min(play.moment for play in plays), ids)
    Seat.objects.filter(play__in=ids).delete()
    Play.objects.filter(pk__in=ids).update(is_deleted=True, version=F("version") + 1)
    return guests


def remove_guests(writer: Journal, ids: Sequence[int]) -> None:
    guests = Player.objects.filter(pk__in=ids)
    writer.log(Kind.PLAYER, Action.DELETED, map(player_content, guests.order_by("pk")))
    guests.update(is_removed=True)


def release_uuids(writer: Journal, ids: Iterable[int]) -> None:
    stored, updates = Play._meta.get_field("uuid").get_db_prep_save, Updates(Play, ["uuid"])
    deleted = Play.with_deleted.filter(club=writer.club, is_deleted=True)
    for batch in batched(ids, BATCH):
        own = deleted.filter(pk__in=batch).values_list("pk", flat=True)
        updates.add([(stored(uuid4(), connection), pk) for pk in own])
    updates.apply()


def move_seats(writer: Journal, player: Player, into: Player) -> None:
    play_ids = list(player.seats.order_by("play").values_list("play", flat=True))
    player.seats.update(player=into)
    for batch in batched(play_ids, BATCH):
        plays = Play.objects.filter(pk__in=batch)
        plays.update(version=F("version") + 1)
        moved = list(plays.prefetch_related("seats"))
        writer.log(Kind.PLAY, Action.UPDATED, map(play_content, moved))
        writer.touch(min(play.moment for play in moved), batch)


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
    writer.touch(min(play.moment for play, _seats in seated), (p.pk for p, _ in seated))
