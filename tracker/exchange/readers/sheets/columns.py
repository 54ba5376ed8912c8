"""A table's columns, each with its heading and the kind of thing that its cells hold."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property, lru_cache
from itertools import zip_longest

from tracker.exchange.readers.sheets import words
from tracker.exchange.readers.sheets.dates import is_date, lacks_year, split_time
from tracker.exchange.readers.sheets.headers import Hint, hint_of
from tracker.exchange.readers.sheets.names import folded, read_names, without_count
from tracker.exchange.readers.sheets.tables import SheetRow, letter, shorten
from tracker.exchange.roles import ColumnRole
from tracker.storage.bulk import batched

WIDEST = 1000
_OF_PLAYERS = (ColumnRole.PLAYER, ColumnRole.LOSER, ColumnRole.OPPONENT)
_COMMONEST = 200
_TEXTS_KEPT = 100_000
_LONGEST_NAME_IN_WORDS = 4
_NUMBER = re.compile(r"[-+−±$€£]?[0-9]+([.,][0-9]+)?\s?(%|€|m|min|mins|h)?")
_SMALL = re.compile(r"(t|=|#)?([0-9]|1[0-2])([.,]5|\.|=|e|er|\s*[*?!(].*)?")


class Kind(Enum):
    EMPTY = auto()
    DATE = auto()
    TIME = auto()
    FLAG = auto()
    SMALL = auto()
    """A number that could be a count, a place or a column."""
    NUMBER = auto()
    NUMBERS = auto()
    """Several in one cell."""
    NAME = auto()
    NAMES = auto()
    TEXT = auto()


@dataclass(eq=False)
class Column:
    index: int
    heading: str
    values: Counter[str] = field(default_factory=Counter, repr=False)
    """Its cells but the blank ones. In a long table, those that were seen first."""
    has_unknowns: bool = False
    has_initials: bool = False
    """Whether cells such as J and T are people here, and not words for yes."""

    @cached_property
    def hint(self) -> Hint:
        return hint_of(self.heading)

    @cached_property
    def title(self) -> str:
        return shorten(self.heading) or letter(self.index)

    @cached_property
    def commonest(self) -> list[tuple[str, int]]:
        return self.values.most_common(_COMMONEST)

    def share(self, test: Callable[[str], object]) -> float:
        passed = sum(n for text, n in self.commonest if test(text))
        return passed / (sum(n for _text, n in self.commonest) or 1)

    def mostly(self, test: Callable[[str], object]) -> bool:
        return self.share(test) > 0.5

    @cached_property
    def kind(self) -> Kind:
        if self.has_initials:
            return Kind.NAME
        if words.are_initials(self.values):
            return Kind.FLAG
        kinds: Counter[Kind] = Counter()
        for text, n in self.commonest:
            kinds[kind_of(text)] += n
        named = kinds.pop(Kind.NAME, 0) + (lists := kinds.pop(Kind.NAMES, 0))
        kinds[Kind.NAMES if lists > named / 4 else Kind.NAME] = named
        return kinds.most_common(1)[0][0] if self.values else Kind.EMPTY

    @property
    def holds_names(self) -> bool:
        return self.kind in (Kind.NAME, Kind.NAMES)

    @property
    def holds_words(self) -> bool:
        return self.holds_names or self.kind is Kind.TEXT

    @property
    def holds_numbers(self) -> bool:
        return self.kind in (Kind.SMALL, Kind.NUMBER)

    @cached_property
    def names(self) -> set[str]:
        return {name for text, _n in self.commonest for name in names_in(text)}

    @cached_property
    def numbers(self) -> set[int]:
        return {n for text, _n in self.commonest if (n := words.whole_number(text)) is not None}


def survey(headings: Sequence[str], rows: Iterable[SheetRow]) -> list[Column]:
    """Rows of one cell are passed over, since most are captions."""
    columns = [Column(index, heading) for index, heading in enumerate(headings[:WIDEST])]
    full = (row.cells[:WIDEST] for row in rows if len(row.cells) - row.cells.count("") > 1)
    for batch in batched(full, 200):
        for index, cells in enumerate(zip_longest(*batch, fillvalue="")):
            if index == len(columns):
                columns.append(Column(index, ""))
            if len(values := columns[index].values) < _TEXTS_KEPT / len(columns):
                values.update(cells)
    for column in columns:
        column.has_unknowns = not words.UNKNOWN.isdisjoint(column.values)
        column.values = Counter({t: n for t, n in column.values.items() if not words.is_blank(t)})
    _find_initials(columns)
    return columns


def _find_initials(columns: list[Column]) -> None:
    short = [c for c in columns if c.values and all(t.isalpha() and len(t) < 3 for t in c.values)]
    players = [one for one in columns if one.hint.role in _OF_PLAYERS]
    people = {text for one in players for text in one.values}
    people |= {one.heading for one in columns if len(one.heading) == 1}
    for column in short:
        is_mixed = (
            any(map(words.is_flag, column.values))
            and sum(not words.is_flag(t) for t in column.values) > 1
        )
        is_known = people.issuperset(column.values) and not {"x", "X"}.issuperset(column.values)
        column.has_initials = (is_mixed or is_known) and not words.are_initials(column.values)


@lru_cache(8192)
def names_in(text: str) -> tuple[str, ...]:
    return tuple(folded(without_count(seat.name)) for seat in read_names(text))


@lru_cache(8192)
def kind_of(text: str) -> Kind:
    mark = words.mark(text[:100])
    if _SMALL.fullmatch(mark) or mark in words.ORDINALS:
        return Kind.SMALL
    if words.is_flag(text):
        return Kind.FLAG
    if is_date(text) and not words.is_short_list(text):
        return Kind.DATE
    if _NUMBER.fullmatch(mark) and not re.fullmatch(r"[0-9]{1,2},[0-9]{1,2}", mark):
        return Kind.NUMBER
    if re.fullmatch(r"(0?[6-9]|[12][0-9])[:h][0-9]{2}\b.*", mark) and not split_time(text)[0]:
        return Kind.TIME
    if words.lists_several(text) or words.split_score(text) == ("", words.numbers_in(text)):
        return Kind.NUMBERS
    if lacks_year(text):
        return Kind.DATE
    names = names_in(text)
    if not names or not all(map(_may_be_a_name, names)):
        return Kind.TEXT
    return Kind.NAMES if len(names) > 1 else Kind.NAME


def _may_be_a_name(text: str) -> bool:
    has_letters = text.startswith("?") or any(map(str.isalpha, text))
    return has_letters and len(text.split()) <= _LONGEST_NAME_IN_WORDS and "!" not in text
