"""Where each player of a play sat, which gives them their colour and shape."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from games.position import Position
from games.variants import MAX_PLAYERS
from tracker.clubs.guests import shown_name
from tracker.clubs.models import Player
from tracker.live.models import LiveGame
from tracker.plays.board import Board, claims_board
from tracker.plays.models import Play, Seat


class Finisher(NamedTuple):
    seat: Seat
    number: int
    """Chooses the colour and shape."""
    name: str


def lineup_by_place(play: Play) -> list[Finisher]:
    """The finishers of a play that was not scored live, numbered in the order of its seats."""
    return [
        Finisher(seat, n, shown_name(seat.player.name)) for n, seat in enumerate(play.seats.all())
    ]


def lineup_at_table(play: Play, game: LiveGame, end: Position) -> list[Finisher]:
    """The finishers by place, each with the number and the name that they had in the game."""
    seats, table = list(play.seats.all()), game.players
    names = {(n, player.name): game.names[n] for n, player in enumerate(table)}
    return [
        Finisher(seat, number, names.get((number, seat.player.name), shown_name(seat.player.name)))
        for seat, number in zip(seats, _table_numbers(seats, table, end), strict=True)
    ]


def result_board(lineup: Sequence[Finisher]) -> Board:
    claims = {number: (name, seat.columns) for seat, number, name in lineup}
    return claims_board(claims.get(number, ("", None)) for number in range(MAX_PLAYERS))


def _table_numbers(seats: Sequence[Seat], table: Sequence[Player], end: Position) -> list[int]:
    """A different number for each of the play's seats: the one at the table, if they sat there.

    A correction may have replaced, added or dropped players, and may have made a guest anew.
    """

    def same_player(seat: Seat, number: int) -> bool:
        return seat.player == table[number]

    def same_name(seat: Seat, number: int) -> bool:
        return seat.player.name_key == table[number].name_key

    def same_columns(seat: Seat, number: int) -> bool:
        return bool(seat.columns) and seat.columns == end.columns_of(number)

    def same_turn(seat: Seat, number: int) -> bool:
        return seat.turn_order == number + 1

    surest_first: list[list[Callable[[Seat, int], bool]]] = [
        [same_player],
        [same_name, same_columns],
        [same_name, same_turn],
        [same_name],
        [same_columns],
        [same_turn],
    ]
    numbers: dict[Seat, int] = {}
    vacant = list(range(len(table)))
    for clues in surest_first:
        for seat in (seat for seat in seats if seat not in numbers):
            if fitting := [n for n in vacant if all(clue(seat, n) for clue in clues)]:
                numbers[seat] = fitting[0]
                vacant.remove(fitting[0])
    # A newcomer gets a colour that the replay does not use, while there is one.
    spare = iter([*range(len(table), MAX_PLAYERS), *vacant])
    return [numbers[seat] if seat in numbers else next(spare) for seat in seats]
