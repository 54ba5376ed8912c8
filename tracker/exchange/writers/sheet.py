"""CSV that opens properly in Excel: a club's plays, a template, or any table."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from games.notation import write_columns
from tracker.clubs.models import Club
from tracker.exchange.readers.sheets.conventions import EXPORT_COLUMNS, guard
from tracker.exchange.recorded import RecordedPlay, recorded_plays

_BYTE_ORDER_MARK = "\ufeff"


class _Echo:
    """Makes `writerow` return its line."""

    def write(self, line: str) -> str:
        return line


def csv_lines(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """Text stays text, numbers stay numbers, and None is blank."""
    writer = csv.writer(_Echo())
    yield _BYTE_ORDER_MARK
    for row in rows:
        yield writer.writerow([guard(cell) if isinstance(cell, str) else cell for cell in row])


def write_sheet(club: Club) -> Iterator[str]:
    """A row per player. Call it inside `snapshot`."""
    plays = (_rows(number, play) for number, play in enumerate(recorded_plays(club), 1))
    return csv_lines(chain([EXPORT_COLUMNS], chain.from_iterable(plays)))


def _rows(number: int, play: RecordedPlay) -> Iterator[Sequence[object]]:
    for index, seat in enumerate(play.seats):
        finish = seat.finish
        yield (
            number,
            play.facts["played_on"],
            play.facts["variant"],
            seat.name,
            yes_or_no(finish.winner),
            finish.columns_claimed,
            "none" if finish.columns == () else write_columns(finish.columns),
            finish.turn_order,
            "" if index else play.facts["notes"],
            play.facts["location"],
            finish.place if play.places_assigned else None,
            yes_or_no(seat.guest),
            yes_or_no(seat.retired),
            play.uuid,
            yes_or_no(play.facts["rated"]),
        )


def yes_or_no(value: bool) -> str:
    return "yes" if value else "no"


def template() -> str:
    """An example of each level of detail: which columns, how many, and the winner alone."""
    rows = [
        EXPORT_COLUMNS[:10],
        (1, "2025-01-10", "standard", "Ines", "yes", 3, "5 7 9", 2, "A close one", "The library"),
        (1, "2025-01-10", "standard", "Omar", "no", 2, "6 8", 1, "", "The library"),
        (2, "2025-01-10", "standard", "Omar", "yes", 3, "", "", "", ""),
        (2, "2025-01-10", "standard", "Ines", "no", 1, "", "", "", ""),
        (2, "2025-01-10", "standard", "Pia", "no", 0, "", "", "", ""),
        (3, "2025-01-17", "standard", "Pia", "yes", "", "", "", "", ""),
        (3, "2025-01-17", "standard", "Ines", "no", "", "", "", "", ""),
    ]
    return "".join(csv_lines(rows))
