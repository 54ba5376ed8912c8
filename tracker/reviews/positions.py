"""A position that someone has described, checked against the rules before the engine sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import NamedTuple

from django.utils.translation import gettext as _

from games.board import CLIMBERS, COLUMNS, HEIGHTS
from games.dice import Dice
from games.engine.findings import Analysis
from games.engine.scope import covers
from games.events import Roll
from games.position import Heights, Phase, Position
from games.results import InvalidResult, check_player_count
from games.turns import IllegalEvent, apply
from games.variants import Variant
from tracker.clubs.text import refusal

_COLUMNS_BY_NAME = {str(column): column for column in COLUMNS}


class Standing(NamedTuple):
    """One player's pieces. Heights are keyed by text, as JSON has them."""

    banked: Mapping[str, int] = {}
    columns: Sequence[int] = ()


def read_position(
    variant: Variant,
    players: Sequence[Standing],
    seat: int,
    climbers: Mapping[str, int],
    dice: Dice | None,
) -> Position:
    """Raises `ValidationError`, naming the field, for what could not be on the board.

    Dice that allow no move give the position after that bust.
    """
    _check_table(variant, len(players), seat)
    owners = _owners(variant, players)
    banked = tuple(
        _markers(player.banked, f"players[{number}].banked", owners)
        for number, player in enumerate(players)
    )
    placed = _climbers(climbers, banked[seat], owners)
    phase = Phase.ROLL_OR_STOP if placed else Phase.ROLL
    position = Position(variant, banked, owners, placed, seat, phase)
    try:
        return position if dice is None else apply(position, Roll(dice))
    except IllegalEvent as error:
        raise refusal("dice", "impossible_position", error.message.render(_)) from None


def analyse_position(position: Position) -> Analysis:
    """After a bust there are chances, but nothing for the one who rolled to choose."""
    from games.engine.analysis import analyse  # which loads NumPy

    analysis = analyse(position)
    return replace(analysis, options=()) if position.just_busted else analysis


def _impossible(field: str, message: str, **values: object) -> Exception:
    return refusal(field, "impossible_position", message % values)


def _check_table(variant: Variant, players: int, seat: int) -> None:
    if not covers(variant):
        message = _("The engine does not know the rules of %(variant)s.")
        raise refusal("variant", "not_covered", message % {"variant": _(variant.name)})
    try:
        check_player_count(variant, players)
    except InvalidResult as error:
        raise refusal("players", "impossible_position", error.faults[0].message.render(_)) from None
    if seat not in range(players):
        raise _impossible("seat", _("The seats are 0 to %(last)d."), last=players - 1)


def _owners(variant: Variant, players: Sequence[Standing]) -> Mapping[int, int]:
    owners: dict[int, int] = {}
    for seat, player in enumerate(players):
        field = f"players[{seat}].columns"
        for column in player.columns:
            if column not in COLUMNS:
                raise _impossible(field, _("There is no column %(column)d."), column=column)
            if column in owners:
                raise _impossible(field, _("Column %(column)d is claimed twice."), column=column)
            owners[column] = seat
        if len(player.columns) >= variant.target:
            message = _("The game is over: %(target)d columns win it.")
            raise _impossible(field, message, target=variant.target)
    return MappingProxyType(owners)


def _heights(given: Mapping[str, int], field: str, owners: Mapping[int, int]) -> dict[int, int]:
    heights = {}
    for name, height in given.items():
        if not (column := _COLUMNS_BY_NAME.get(name)):
            raise _impossible(field, _("The columns are 2 to 12, not %(name)s."), name=ascii(name))
        if not 0 <= height <= HEIGHTS[column]:
            message = _("Column %(column)d has %(top)d spaces, so nothing is at %(height)d.")
            raise _impossible(field, message, column=column, top=HEIGHTS[column], height=height)
        if height and column in owners:
            message = _("Column %(column)d is claimed, so no piece stands on it.")
            raise _impossible(field, message, column=column)
        if height:
            heights[column] = height
    return heights


def _markers(given: Mapping[str, int], field: str, owners: Mapping[int, int]) -> Heights:
    markers = _heights(given, field, owners)
    for column, height in markers.items():
        if height == HEIGHTS[column]:
            message = _("A marker on top of column %(column)d has claimed it: list it in columns.")
            raise _impossible(field, message, column=column)
    return MappingProxyType(markers)


def _climbers(given: Mapping[str, int], markers: Heights, owners: Mapping[int, int]) -> Heights:
    climbers = _heights(given, "climbers", owners)
    if len(climbers) > CLIMBERS:
        raise _impossible("climbers", _("There are only three climbers."))
    for column, height in climbers.items():
        if height <= markers.get(column, 0):
            message = _("The climber on column %(column)d must be above its marker at %(marker)d.")
            raise _impossible("climbers", message, column=column, marker=markers[column])
    return MappingProxyType(climbers)
