"""The cells of a sheet with a column per person: counts, lists, places, ticks, or W and L."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Self

from django.utils.translation import gettext as _

from games.variants import STANDARD
from tracker.exchange.readers.sheets import words
from tracker.exchange.readers.sheets.tables import SheetRow, Unclear
from tracker.plays.drafts import SeatDraft

ABSENT = words.NOTHING | {*words.phrases("absent, away, dnp, out, /")}
_PRESENT = words.UNKNOWN | {*words.phrases("p, played, present")}
_PLACE = re.compile(r"([0-9]{1,9})(?:[.,]5)?")
_SURVEYED = 50_000


def is_personal(text: str) -> bool:
    """Whether a cell could tell how someone did."""
    if (number := words.whole_number(text)) is not None:
        return number <= 12
    mark = words.mark(text)
    if _PLACE.fullmatch(mark):
        return True
    if words.lists_several(text):
        return all(2 <= column <= 12 for column in words.read_list(text, "") or ())
    return words.is_flag(text) or any(mark in s for s in (words.ORDINALS, ABSENT, _PRESENT))


@dataclass(frozen=True)
class Marks:
    """How one sheet uses them."""

    numbers_are: str = "counts"
    """Or "lists", "places", or "ticks" if there are only ones and zeros, or "unsure"."""
    tick_wins: bool = False
    """Otherwise a tick means that the person played."""
    cross: str = ""
    """What an x among numbers means, "absent" or "won", if the sheet shows it."""

    @classmethod
    def survey(cls, rows: Iterable[SheetRow], columns: Sequence[int], has_winner: bool) -> Self:
        tables = {tuple(map(row.at, columns)) for row in islice(rows, _SURVEYED)}
        patterns = {tuple(filter(None, table)) for table in tables}
        return replace(cls._of_numbers(patterns, has_winner), cross=_meaning_of_cross(tables))

    @classmethod
    def _of_numbers(cls, patterns: set[tuple[str, ...]], has_winner: bool) -> Self:
        cells = {cell for pattern in patterns for cell in pattern}
        marks = {cell: words.mark(cell) for cell in cells}
        if "🥇" in cells and "🥈" in cells:
            return cls("places")
        if any(words.lists_several(cell) and not _PLACE.fullmatch(cell) for cell in cells):
            return cls("lists")
        numbers = {words.whole_number(cell.rstrip("*")) for cell in cells} - {None}
        if numbers <= {0, 1}:
            ticks = [sum(marks[cell] in words.YES for cell in pattern) for pattern in patterns]
            one_each = ticks.count(1) > len(ticks) / 2
            return cls("ticks", one_each and words.WON.isdisjoint(marks.values()))
        scores = {
            tuple(sorted(int(found[1]) for c in pattern if (found := _PLACE.fullmatch(marks[c]))))
            for pattern in patterns
        }
        rankings = {score for score in scores if _is_ranking(score)}
        only_places = [score for score in rankings if not _has_one_winner(score)]
        only_counts = [score for score in scores - rankings if _has_one_winner(score)]
        if only_counts or not rankings:
            return cls("counts")
        # Otherwise every play reads 1, 2, 3. Places would then contradict a column of winners.
        return cls("places" if only_places else "counts" if has_winner else "unsure")

    def read(self, person: SeatDraft, text: str) -> SeatDraft | None:
        """None if the person did not play."""
        mark = words.mark(text)
        if mark in ABSENT:
            return None
        if mark in _PRESENT or mark in words.LOST:
            return person
        if mark in words.WON and not (mark == "🥇" and self.numbers_are == "places"):
            return replace(person, winner=True)
        if mark in words.ORDINALS:
            return replace(person, place=words.ORDINALS[mark])
        if self.numbers_are == "ticks" and words.is_flag(text):
            if self.tick_wins:
                return replace(person, winner=mark in words.YES)
            return person if mark in words.YES else None
        if mark == "x" and self.cross:
            return replace(person, winner=True) if self.cross == "won" else None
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
        starred = re.fullmatch(r"([0-9]+)\s*\(?([*★🏆]|w)\)?", text, re.I)
        count = words.read_count(starred[1] if starred else text, person.name)
        return replace(person, columns_claimed=count, winner=bool(starred))


def _meaning_of_cross(tables: set[tuple[str, ...]]) -> str:
    marks = [[*map(words.mark, table)] for table in tables]
    crossed = [table for table in marks if "x" in table]
    if len(crossed) < 2:
        return ""
    if all(table.count("x") == 1 and {*table} <= {"x", "", "0", "1", "2"} for table in marks):
        return "won"
    return "" if any(cell in ABSENT for table in marks for cell in table) else "absent"


def _is_ranking(numbers: Sequence[int]) -> bool:
    return tuple(numbers[:2]) == (1, 2) and all(n <= place for place, n in enumerate(numbers, 1))


def _has_one_winner(counts: Sequence[int]) -> bool:
    return sum(count >= STANDARD.target for count in counts) == 1 or max(counts, default=0) > 4
