"""How alike a row and a stored play are."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

from tracker.clubs.similar import NameMatcher
from tracker.exchange.readers.sheets.columns import names_in
from tracker.exchange.readers.sheets.dates import spell
from tracker.exchange.readers.sheets.names import folded
from tracker.exchange.readers.sheets.words import numbers_in
from tracker.exchange.reading import Found

GUEST = ""


class Result(NamedTuple):
    """A play in outline. A person is a player's id, a new name, or `GUEST`."""

    day: date | None
    counts: tuple[tuple[int | str, int | None], ...]
    winner: int | str | None

    @property
    def people(self) -> Counter[int | str]:
        return Counter(person for person, _count in self.counts)

    @property
    def numbers(self) -> list[int]:
        return sorted(count for _person, count in self.counts if count is not None)


class Stored(NamedTuple):
    """One version of a play that no row accounts for."""

    play: int
    result: Result
    is_from_this_sheet: bool
    is_from_a_sheet: bool
    after: int
    """The latest play before it that a row does account for."""


@dataclass
class Unknown:
    """A row whose key is new."""

    number: int
    found: Found
    result: Result
    after: int

    @cached_property
    def cells(self) -> list[str]:
        origin = self.found.origin
        assert origin
        return [
            c for row in origin.rows for at, c in enumerate(row[:100]) if at not in origin.prose
        ]

    @cached_property
    def days(self) -> set[date]:
        """As written, and any other on its row, such as when a form was sent."""
        assert self.found.origin
        own = self.found.origin.day
        spelt = ({one.dmy, one.mdy} for cell in self.cells if (one := spell(cell)))
        return {own, *(day for both in spelt if own not in both for day in both if day)}

    @cached_property
    def names(self) -> set[str]:
        return {name for cell in self.cells for name in (folded(cell), *names_in(cell))}


class Judge:
    def __init__(self) -> None:
        self.seated: set[str] = set()
        """Every name that today's reading takes for a player."""
        self.names: dict[int, set[str]] = defaultdict(set)
        """What each stored player has been called."""

    def likeness(self, row: Unknown, stored: Stored) -> int:
        """0 if the row cannot be taken for the play."""
        new, old = row.result, stored.result
        shared = (new.people & old.people).total()
        others = max(len(new.counts), len(old.counts)) - shared
        same_numbers, same_winner = new.numbers == old.numbers, new.winner == old.winner
        is_in_place = stored.is_from_this_sheet and stored.after == row.after
        score = 1 + 2 * shared + same_winner + same_numbers + is_in_place
        score += len({*new.counts} & {*old.counts})
        is_same = same_winner and Counter(new.counts) == Counter(old.counts)
        if old.day != new.day and old.day not in row.days:
            # One with nothing before it may just have been dropped from the sheet's top.
            is_moved = stored.is_from_this_sheet and stored.after != 0
            return is_same * (2 * is_in_place or is_moved)
        if is_same and stored.is_from_a_sheet:
            return score  # the key also tells whether the winner was named or worked out
        if stored.is_from_this_sheet and (shared > 1 or (others == 1 and same_numbers)):
            return score
        if others == 1 and same_numbers and self._is_respelt(new, old):
            return score
        return score if self._is_misread(row, old) else 0

    def _is_respelt(self, new: Result, old: Result) -> bool:
        gone, come = old.people - new.people, new.people - old.people
        if len(new.counts) != len(old.counts) or (new.winner in come) != (old.winner in gone):
            return False
        names = [self.names[one] if isinstance(one, int) else {one} for one in (*gone, *come)]
        is_new = all(isinstance(one, str) for one in come) or self.seated.isdisjoint(names[0])
        return is_new and any(map(NameMatcher(names[0]).closest, filter(None, names[-1])))

    def _is_misread(self, row: Unknown, old: Result) -> bool:
        """Whether the play is what this very row gave when its columns were read otherwise."""
        others = [one for one in old.people - row.result.people if isinstance(one, int)]
        spelt = [self.names[one] & row.names for one in others]
        numbers = {number for cell in row.cells for number in numbers_in(cell)}
        if not all(spelt) or not (
            numbers.issuperset(old.numbers) or old.numbers == row.result.numbers
        ):
            return False
        if any(names.isdisjoint(self.seated) for names in spelt):
            return True  # it has a player who is none, such as "Margin"
        is_inferred = bool(row.found.origin and row.found.origin.is_inferred)
        is_poorer = len(old.numbers) < len(row.result.numbers) or len(old.counts) < len(
            row.result.counts
        )
        is_other_numbers = bool(old.numbers) and not row.result.numbers
        return (
            is_inferred
            and not others
            and ((is_poorer and old.winner == row.result.winner) or is_other_numbers)
        )


def is_redated(pairs: list[tuple[Result, Result]]) -> bool:
    """The same results in the same order, and varied enough for that to be no chance."""
    results = {(frozenset(new.counts), new.winner) for new, _old in pairs}
    is_same = all((Counter(a.counts), a.winner) == (Counter(b.counts), b.winner) for a, b in pairs)
    return is_same and len(results) > 3


def is_renamed(pairs: list[tuple[Result, Result]]) -> bool:
    """The same days and numbers, and each winner under one other name throughout."""
    shapes = (
        (a.day, a.numbers, len(a.counts)) == (b.day, b.numbers, len(b.counts)) for a, b in pairs
    )
    winners = {(new.winner, old.winner) for new, old in pairs}
    is_one_for_one = all(len({pair[side] for pair in winners}) == len(winners) for side in (0, 1))
    is_renamed = any(isinstance(new, str) and new != old for new, old in winners)
    is_varied = len({new.day for new, _old in pairs}) > 2 and 1 < len(winners) < len(pairs)
    return all(shapes) and is_one_for_one and is_renamed and is_varied
