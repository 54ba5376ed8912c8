"""Existing names that a new one may be a slip for."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from itertools import chain

from tracker.clubs.text import bare_letters


class NameMatcher:
    def __init__(self, names: Iterable[str]) -> None:
        self._names: dict[str, list[str]] = {}
        for name in names:
            self.add(name)

    def add(self, name: str) -> None:
        self._names.setdefault(bare_letters(name), []).append(name)

    def closest(self, name: str) -> str | None:
        return next(self.resembling(name), None)

    def resembling(self, name: str) -> Iterator[str]:
        """The names like this one: likely slips first, then the same with more or less to it."""
        wanted = bare_letters(name)
        slips = get_close_matches(wanted, self._names, n=3, cutoff=0.8)
        slips += [key for key in _swaps(wanted) if key in self._names and key not in slips]
        extensions = (key for key in self._names if key not in slips and _extends(key, wanted))
        for key in chain(slips, extensions):
            yield from reversed(self._names[key])

    def begun_by(self, letters: str) -> Iterator[str]:
        """The names with a word that starts so, as when a search is left half typed."""
        start = f" {bare_letters(letters)}"
        for key, names in self._names.items():
            if start in f" {key}":
                yield from names


def _swaps(name: str) -> list[str]:
    """With two neighbouring letters exchanged, as in Jonh. In a short name that is too little."""
    pairs = range(1, len(name) - 1) if len(name) > 3 else ()
    return [name[:at] + name[at + 1] + name[at] + name[at + 2 :] for at in pairs]


def _extends(one: str, other: str) -> bool:
    """Whether one name is the other with a surname or initial added."""
    return one.startswith(other + " ") or other.startswith(one + " ")
