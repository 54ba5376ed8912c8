"""Put checked plays into the database, under a writer."""

from collections.abc import Iterable, Sequence
from datetime import date
from uuid import uuid4

from django.db.models import Max

from tracker.clubs.models import Club, Player
from tracker.plays.checking import CheckedPlay
from tracker.plays.contents import play_content, player_content
from tracker.plays.models import Action, Kind, Play, Seat, pack_columns
from tracker.plays.writing import Writer
from tracker.storage.bulk import insert_rows


def add_plays(writer: Writer, checked: Sequence[CheckedPlay], request_key: str = "") -> list[Play]:
    """Add plays after any already on their days, in the order given."""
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


def replace_play(writer: Writer, play: Play, checked: CheckedPlay, action: Action) -> None:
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


def add_new_players(writer: Writer, players: Iterable[Player]) -> None:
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
    play.played_on = checked.played_on
    play.position = position
    play.variant_id = checked.variant
    play.location = checked.location
    play.notes = checked.notes
    play.player_count = len(checked.players)
    play.places_assigned = checked.result.places_assigned


def _seat(writer: Writer, action: Action, pairs: Sequence[tuple[Play, CheckedPlay]]) -> None:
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
