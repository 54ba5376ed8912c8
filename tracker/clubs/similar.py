"""Existing names that a new one may be a slip for."""

import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

from tracker.clubs.text import name_key


class NameMatcher:
    def __init__(self, names: Iterable[str]) -> None:
        self._names = {_loosely(name): name for name in names}

    def add(self, name: str) -> None:
        self._names[_loosely(name)] = name

    def closest(self, name: str) -> str | None:
        wanted = _loosely(name)
        close = get_close_matches(wanted, self._names, n=1, cutoff=0.8)
        close = close or [known for known in self._names if _extends(known, wanted)]
        return self._names[close[0]] if close else None


def _loosely(name: str) -> str:
    letters = unicodedata.normalize("NFD", name_key(name))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _extends(one: str, other: str) -> bool:
    """Whether one name is the other with a surname or initial added."""
    return one.startswith(other + " ") or other.startswith(one + " ")
