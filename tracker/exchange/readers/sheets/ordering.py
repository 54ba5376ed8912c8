"""Put each day's plays in the order in which they were played."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from itertools import pairwise

from tracker.exchange.readers.sheets.dates import day_of, spell, split_time
from tracker.exchange.readers.sheets.grouping import Block
from tracker.exchange.readers.sheets.headers import ColumnRole
from tracker.exchange.readers.sheets.layouts import Layout
from tracker.exchange.reading import DateOrder

_NUMBERED = re.compile(r"\D{0,20}([0-9]{1,15})(?:[.,]0+)?")


def in_order_played(blocks: Sequence[Block], layout: Layout, order: DateOrder) -> list[Block]:
    """By their numbers or times if all of a day's have them, or else as the file runs."""
    dates, times, labels = map(layout.column, (ColumnRole.DATE, ColumnRole.TIME, ColumnRole.PLAY))

    def number(block: Block) -> int | None:
        found = _NUMBERED.fullmatch(block.rows[0].at(labels))
        return int(found[1]) if found else None

    def seconds(block: Block) -> int | None:
        spelling = spell(block.rows[0].at(dates))
        return (spelling and spelling.seconds) or split_time(block.rows[0].at(times))[1]

    days = [day_of(block.rows[0].at(dates), order) for block in blocks]
    steps = [a > b for a, b in pairwise(filter(None, days)) if a != b]
    newest_first = sum(steps) > len(steps) / 2
    positions: dict[date, list[int]] = defaultdict(list)
    for position, day in enumerate(days):
        if day:
            positions[day].append(position)
    numbers = [number(block) for block in blocks]
    # Numbers that only count the rows from the top say nothing about time.
    counts_rows = newest_first and all(a and b and a < b for a, b in pairwise(numbers))
    ordered = list(blocks)
    for slots in positions.values():
        played = slots[::-1] if newest_first else slots
        if len(slots) > 1:
            keys = {slot: numbers[slot] for slot in slots}
            if counts_rows or None in keys.values() or len(set(keys.values())) < len(keys):
                keys = {slot: seconds(blocks[slot]) for slot in slots}
            if None not in keys.values():
                played = [
                    slot for _, _, slot in sorted((keys[s], i, s) for i, s in enumerate(played))
                ]
        for slot, source in zip(slots, played, strict=True):
            ordered[slot] = blocks[source]
    return ordered
