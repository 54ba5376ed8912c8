"""The cells of a sheet with a column per person: counts, lists, places, ticks, or W and L."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from django.utils.translation import gettext as _

from games.variants import STANDARD
from tracker.exchange.readers.sheets import words
from tracker.exchange.readers.sheets.tables import SheetRow, Unclear
from tracker.exchange.reading import UnreadableFile
from tracker.plays.drafts import SeatDraft

_ABSENT = words.NOTHING | {*words.phrases("absent, away, dnp, out, /")}
_PRESENT = words.UNKNOWN | {*words.phrases("p, played, present")}


def is_personal(text: str) -> bool:
    """Whether a cell could tell how someone did."""
    if (number := words.whole_number(text)) is not None:
        return number <= 12
    mark = words.mark(text)
    if words.lists_several(text):
        return all(2 <= column <= 12 for column in words.read_list(text, "") or ())
    return words.is_flag(text) or any(mark in s for s in (words.ORDINALS, _ABSENT, _PRESENT))


@dataclass(frozen=True)
class Marks:
    """How one sheet uses them."""

    numbers_are: str = "counts"
    """Or "lists", "places", or "ticks" if there are only ones and zeros."""
    tick_wins: bool = False
    """Otherwise a tick means that the person played."""

    @classmethod
    def survey(cls, rows: Sequence[SheetRow], columns: Sequence[int], winner: int | None) -> Self:
        patterns = Counter(tuple(filter(None, map(row.at, columns))) for row in rows)
        cells = {cell for pattern in patterns for cell in pattern}
        marks = {cell: words.mark(cell) for cell in cells}
        if any(map(words.lists_several, cells)):
            return cls("lists")
        numbers = {words.whole_number(cell.rstrip("*")) for cell in cells} - {None}
        if numbers <= {0, 1}:
            ticks = [sum(marks[cell] in words.YES for cell in pattern) for pattern in patterns]
            one_each = ticks.count(1) > len(ticks) / 2
            return cls("ticks", one_each and words.WON.isdisjoint(marks.values()))
        scores = {
            tuple(sorted(int(marks[c]) for c in pattern if words.whole_number(c) is not None))
            for pattern in patterns
        }
        rankings = {score for score in scores if _is_ranking(score)}
        only_places = [score for score in rankings if not _has_one_winner(score)]
        only_counts = [score for score in scores - rankings if _has_one_winner(score)]
        if only_counts or not rankings:
            return cls("counts")
        return cls("places" if only_places else _ask_the_winners(rows, columns, winner))

    def read(self, person: SeatDraft, text: str) -> SeatDraft | None:
        """None if the person did not play."""
        mark = words.mark(text)
        if mark in _ABSENT:
            return None
        if mark in _PRESENT or mark in words.LOST:
            return person
        if mark in words.WON:
            return replace(person, winner=True)
        if mark in words.ORDINALS:
            return replace(person, place=words.ORDINALS[mark])
        if self.numbers_are == "ticks" and words.is_flag(text):
            if self.tick_wins:
                return replace(person, winner=mark in words.YES)
            return person if mark in words.YES else None
        if words.is_flag(text) and not mark.isdigit():
            message = _(
                "“%(text)s” under “%(name)s” is unclear among numbers. Leave the cell blank if "
                "they did not play, or write ? if their columns are unknown."
            )
            raise Unclear(message, text=text, name=person.name)
        if self.numbers_are == "lists":
            return replace(person, columns=words.read_list(text, person.name))
        if self.numbers_are == "places":
            return replace(person, place=words.read_position(text, person.name))
        count = words.read_count(text.rstrip("*"), person.name)
        return replace(person, columns_claimed=count, winner=text.endswith("*"))


def _is_ranking(numbers: Sequence[int]) -> bool:
    return tuple(numbers[:2]) == (1, 2) and all(n <= place for place, n in enumerate(numbers, 1))


def _has_one_winner(counts: Sequence[int]) -> bool:
    return sum(count >= STANDARD.target for count in counts) == 1 or max(counts, default=0) > 4


def _ask_the_winners(rows: Sequence[SheetRow], columns: Sequence[int], winner: int | None) -> str:
    """Every play reads 1, 2, 3, which may be places as well as counts."""
    if winner is not None:
        return "counts"  # if they are places, every play is refused for its winner's count
    row = next(row for row in rows if any(map(row.at, columns)))
    message = _(
        "Line %(line)d: 1, 2 and 3 could be places or columns claimed, and no play shows which. "
        "Write places as 1st, 2nd and 3rd, or add a Winner column."
    )
    raise UnreadableFile(message % {"line": row.line}, "places_or_counts")
