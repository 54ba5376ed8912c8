"""All that is needed to show a game and go on with it, in a size that its log does not change."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import astuple, dataclass, replace
from types import MappingProxyType
from typing import Any, Self

from games.logbook import Entry, Logbook, Undo, read_entry, write_entry
from games.luck import Luck, count_step
from games.position import Phase, Position

KEPT_STEPS = 2
"""The latest step, and the roll that it may have been the move for."""


@dataclass(frozen=True, slots=True)
class Bookmark:
    book: Logbook
    """With only the last few steps that stand. It opens where those begin."""
    luck: tuple[Luck, ...]
    run: int = 0
    """The rolls survived in this turn."""
    entries: int = 0
    """How long the log is at this point, undos included."""
    undo_to: int = 0
    """How long it was before the latest step that stands."""

    @classmethod
    def at_start(cls, empty: Logbook) -> Self:
        return cls(empty, tuple(Luck() for _seat in range(empty.opening.players)))

    def after(self, entry: Entry, earlier: Callable[[int], Self]) -> Self:
        """One entry on. `earlier` gives the bookmark at a length of the log, for an undo.

        Raises `IllegalEvent`, with the reason, if the rules forbid the entry.
        """
        book = self.book.after(entry)
        if isinstance(entry, Undo):
            return replace(earlier(self.undo_to), entries=self.entries + 1)
        steps = book.steps[-KEPT_STEPS:]
        seat, luck = steps[-1].before.seat, list(self.luck)
        luck[seat] = replace(luck[seat])
        run = count_step(luck[seat], self.run, steps[-1])
        book = Logbook(steps[0].before, book.rolls_are_final, steps)
        return type(self)(book, tuple(luck), run, self.entries + 1, self.entries)


def bookmarks_of(empty: Logbook, entries: Iterable[Entry]) -> list[Bookmark]:
    """Replay a log. The bookmark after n entries is at index n."""
    marks = [Bookmark.at_start(empty)]
    for entry in entries:
        marks.append(marks[-1].after(entry, marks.__getitem__))
    return marks


def write_bookmark(mark: Bookmark) -> dict[str, Any]:
    """A record that JSON can hold. Mappings become pairs, since a database may reorder keys."""
    at = mark.book.opening
    return {
        "pieces": [list(pieces.items()) for pieces in (*at.banked, at.owners, at.climbers)],
        "turn": [at.seat, at.phase.value, at.dice],
        "steps": [write_entry(step.event) for step in mark.book.steps],
        "luck": [astuple(luck) for luck in mark.luck],
        "counts": [mark.run, mark.entries, mark.undo_to],
    }


def read_bookmark(empty: Logbook, record: Mapping[str, Any]) -> Bookmark:
    """The reverse of `write_bookmark`, for the game that begins with this logbook."""
    *banked, owners, climbers = (MappingProxyType(dict(pairs)) for pairs in record["pieces"])
    seat, phase, dice = record["turn"]
    turn = seat, Phase(phase), dice and tuple(dice)
    opening = Position(empty.opening.variant, tuple(banked), owners, climbers, *turn)
    book = replace(empty, opening=opening).after_all(map(read_entry, record["steps"]))
    return Bookmark(book, tuple(Luck(*luck) for luck in record["luck"]), *record["counts"])
