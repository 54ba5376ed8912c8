"""The rules of a turn, written a second time, slowly and sharing no code with the engine.

A table is plain data: `markers` holds a {column: height} for each seat, `climbers` is a
{column: height}, and `closed` is the set of claimed columns.
"""

from itertools import permutations, product
from typing import NamedTuple

TOPS = {2: 3, 3: 5, 4: 7, 5: 9, 6: 11, 7: 13, 8: 11, 9: 9, 10: 7, 11: 5, 12: 3}
TARGETS = {"standard": 3, "four-columns": 4, "five-columns": 5, "jumping": 3, "forced-move": 3}
ALL_ROLLS = list(product(range(1, 7), repeat=4))


class Table(NamedTuple):
    variant: str
    seat: int
    markers: list
    climbers: dict
    closed: set


def is_taken_by_another(table, column, height):
    return any(
        markers.get(column) == height
        for seat, markers in enumerate(table.markers)
        if seat != table.seat
    )


def step(table, climbers, column):
    """The climbers after one step up a column, or None if there is no such step."""
    if column in table.closed:
        return None
    if column in climbers:
        height = climbers[column] + 1
    elif len(climbers) < 3:
        height = table.markers[table.seat].get(column, 0) + 1
    else:
        return None
    while table.variant == "jumping" and is_taken_by_another(table, column, height):
        height += 1
    return {**climbers, column: height} if height <= TOPS[column] else None


def moves(table, dice):
    """Each legal move, as {the columns stepped on in rising order: the climbers after it}."""
    found = {}
    for sums in {(a + b, c + d) for a, b, c, d in permutations(dice)}:
        climbers, stepped = table.climbers, []
        for column in sums:
            after = step(table, climbers, column)
            if after is not None:
                climbers = after
                stepped.append(column)
        if stepped:
            found[tuple(sorted(stepped))] = climbers
    return found


def busting_rolls(table):
    return sum(not moves(table, dice) for dice in ALL_ROLLS)


def may_stop(table):
    """Whether a player who has just moved may stop."""
    return table.variant != "forced-move" or not any(
        is_taken_by_another(table, column, height) for column, height in table.climbers.items()
    )


def stop(table):
    """The markers and the closed columns after a stop, and whether it wins."""
    topped = {column for column, height in table.climbers.items() if height == TOPS[column]}
    markers = [
        {column: height for column, height in own.items() if column not in topped}
        for own in table.markers
    ]
    markers[table.seat].update(table.climbers)
    claimed = sum(height == TOPS[column] for column, height in markers[table.seat].items())
    return markers, table.closed | topped, claimed >= TARGETS[table.variant]
