"""Put each day's plays in the order in which they were played."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date, tzinfo
from itertools import pairwise

from tracker.exchange.readers.sheets.dates import moment_of, split_time
from tracker.exchange.readers.sheets.grouping import Block
from tracker.exchange.readers.sheets.layouts import Layout
from tracker.exchange.reading import DateOrder
from tracker.exchange.roles import ColumnRole

_NUMBERED = re.compile(r"\D{0,20}([0-9]{1,15})(?:[.,]0+)?")


def in_order_played(
    blocks: Sequence[Block], layout: Layout, order: DateOrder, zone: tzinfo | None
) -> list[Block]:
    """By their numbers or times if all of a day's have them, or else as the file runs."""
    times, labels = layout.index(ColumnRole.TIME), layout.index(ColumnRole.PLAY)

    def number(block: Block) -> int | None:
        found = _NUMBERED.fullmatch(block.rows[0].at(labels))
        return int(found[1]) if found else None

    def seconds(block: Block) -> int | None:
        row = block.rows[0]
        return moment_of(row.when, order, zone)[1] or split_time(row.at(times))[1]

    days = [moment_of(block.rows[0].when, order, zone)[0] for block in blocks]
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
