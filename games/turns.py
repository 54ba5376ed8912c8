"""The rules of a turn: an event takes one position to the next, or is refused."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from types import MappingProxyType
from typing import assert_never

from games.board import CLIMBERS, COLUMNS, HEIGHTS
from games.dice import FACES, Dice, pairings
from games.events import Claim, ClaimsOnly, Event, Move, Roll, Stop
from games.messages import Message
from games.messages import gettext_noop as _
from games.position import EMPTY, Phase, Position


class IllegalEvent(ValueError):
    def __init__(self, wording: str, **values: object) -> None:
        self.message = Message(wording, **values)
        super().__init__(str(self.message))

    def __reduce__(self) -> tuple[object, ...]:
        """Rebuild from the wording and values, since a % in the finished text would mislead."""
        return partial(type(self), self.message.wording, **self.message.values), (), vars(self)


_WHAT_COMES_NEXT = {
    Phase.ROLL: _("The turn starts with a roll."),
    Phase.MOVE: _("Choose a move for this roll first."),
    Phase.ROLL_OR_STOP: _("Roll again, or stop."),
    Phase.CLAIM: _("This game follows claimed columns only, not rolls."),
    Phase.OVER: _("The game is over."),
}


def apply(position: Position, event: Event) -> Position:
    """The position after the event. Raises `IllegalEvent`, with the reason, if rules forbid it."""
    match event:
        case Roll(dice):
            _expect(position, Phase.ROLL, Phase.ROLL_OR_STOP)
            return _roll(position, dice)
        case Move(columns):
            _expect(position, Phase.MOVE)
            return _move(position, tuple(sorted(columns)))
        case Stop():
            _expect(position, Phase.ROLL_OR_STOP)
            return _stop(position)
        case Claim(seat, columns):
            _expect(position, Phase.CLAIM)
            return _claim(position, seat, columns)
        case ClaimsOnly():
            _expect(position, Phase.ROLL, Phase.MOVE, Phase.ROLL_OR_STOP)
            banked = (EMPTY,) * position.players
            return replace(position, banked=banked, climbers=EMPTY, phase=Phase.CLAIM, dice=None)
    assert_never(event)


def _expect(position: Position, *phases: Phase) -> None:
    if position.phase not in phases:
        raise IllegalEvent(_WHAT_COMES_NEXT[position.phase])


def _roll(position: Position, dice: Dice) -> Position:
    if len(dice) != 4 or any(die not in FACES for die in dice):
        raise IllegalEvent(_("A roll is four dice, each from 1 to 6."))
    if position.moves_for(dice):
        return replace(position, phase=Phase.MOVE, dice=dice)
    return _pass_turn(position, bust=dice)


def _move(position: Position, columns: tuple[int, ...]) -> Position:
    if columns not in position.moves:
        raise _why_not(position, columns)
    return replace(position, climbers=position.climb(columns), phase=Phase.ROLL_OR_STOP, dice=None)


def _why_not(position: Position, columns: tuple[int, ...]) -> IllegalEvent:
    if len(columns) not in (1, 2):
        return IllegalEvent(_("A move steps on one column or two."))
    assert position.dice
    if not any(columns in (pair, pair[:1], pair[1:]) for pair in pairings(position.dice)):
        sums = " and ".join(map(str, columns))
        return IllegalEvent(_("No pairing of these dice makes %(sums)s."), sums=sums)
    for taken, column in enumerate(columns):
        climbers = position.climb(columns[:taken])
        if column in position.owners:
            return _already_claimed(column)
        if climbers.get(column) == HEIGHTS[column]:
            return IllegalEvent(_("Column %(column)d has no space left to climb."), column=column)
        if not position.can_step(climbers, column):
            return IllegalEvent(_("Column %(column)d would need a fourth climber."), column=column)
    both = next(move for move in position.moves if columns[0] in move)
    return IllegalEvent(
        _("Both steps must be taken when both can be: %(first)d and %(second)d."),
        first=both[0],
        second=both[1],
    )


def _already_claimed(column: int) -> IllegalEvent:
    return IllegalEvent(_("Column %(column)d is already claimed."), column=column)


def _stop(position: Position) -> Position:
    if column := position.column_forcing_a_roll:
        raise IllegalEvent(
            _("No stopping while the climber on column %(column)d shares a space with a marker."),
            column=column,
        )
    banked = list(position.banked)
    banked[position.seat] = {**banked[position.seat], **position.climbers}
    after = _award(replace(position, banked=tuple(banked)), position.seat, position.topped)
    return after if after.phase is Phase.OVER else _pass_turn(after)


def _claim(position: Position, seat: int, columns: Sequence[int]) -> Position:
    if seat not in range(position.players):
        raise IllegalEvent(_("There is no seat %(seat)d in this game."), seat=seat)
    if not 1 <= len(columns) <= CLIMBERS or len(set(columns)) < len(columns):
        raise IllegalEvent(_("One stop claims one, two or three different columns."))
    for column in columns:
        if column not in COLUMNS:
            raise IllegalEvent(_("There is no column %(column)d."), column=column)
        if column in position.owners:
            raise _already_claimed(column)
    return _award(position, seat, columns)


def _award(position: Position, seat: int, columns: Sequence[int]) -> Position:
    """Close the columns for everyone, and end the game if that wins it."""
    owners = MappingProxyType({**position.owners, **dict.fromkeys(columns, seat)})
    banked = tuple(
        MappingProxyType({column: at for column, at in markers.items() if column not in owners})
        for markers in position.banked
    )
    won = len(position.columns_of(seat)) + len(columns) >= position.variant.target
    phase = Phase.OVER if won else position.phase
    return replace(position, banked=banked, owners=owners, climbers=EMPTY, seat=seat, phase=phase)


def _pass_turn(position: Position, bust: Dice | None = None) -> Position:
    seat = (position.seat + 1) % position.players
    return replace(position, climbers=EMPTY, seat=seat, phase=Phase.ROLL, dice=bust)
