"""A plan for reading a table, and the seats that follow from it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from django.utils.translation import gettext as _

from tracker.exchange.readers.sheets.columns import Column
from tracker.exchange.readers.sheets.framing import Frame
from tracker.exchange.readers.sheets.names import folded
from tracker.exchange.roles import ColumnRole as R

NAMING = (R.PLAYER, R.PLAYERS, R.LOSER, R.OPPONENT)
PERSONAL = (R.PERSON, R.TALLY, R.WINS)
Roles = dict[Column, R]
"""A column that is not here is ignored."""


class SheetPlan(NamedTuple):
    """One way to read a table: where its headings are, and each column's role."""

    frame: Frame
    roles: Roles

    def with_role(self, columns: Sequence[Column], role: R) -> "SheetPlan":
        return SheetPlan(self.frame, self.roles | dict.fromkeys(columns, role))

    def having(self, *roles: R) -> list[Column]:
        return [column for column in self.frame.columns if self.roles.get(column) in roles]


@dataclass(eq=False)
class Slot:
    """Where a row names one player or several, with the columns that are about them."""

    role: R
    """That of its column of names; `PERSON` if a heading is the name."""
    column: Column | None = None
    tag: str = ""
    """What other headings call it: see `Hint.seat`."""
    person: str = ""
    details: dict[R, Column] = field(default_factory=dict)

    @property
    def index(self) -> int | None:
        return self.column.index if self.column else None

    @property
    def place(self) -> int | None:
        return int(self.tag[6:15]) if self.role is R.PLACE and self.tag else None


@dataclass
class Layout:
    play: dict[R, Column] = field(default_factory=dict)
    """The columns about the play as a whole."""
    slots: list[Slot] = field(default_factory=list)
    winner: Slot = field(default_factory=lambda: Slot(R.WINNER, tag="winner"))
    claims: dict[int, Column] = field(default_factory=dict)
    """For a column of the board, the one that names who claimed it."""
    row_per_player: bool = False
    adds_winner: bool = False
    """Whether a winner who is not among the players is one more."""
    me: Slot | None = None
    """The keeper of a log who never names themselves."""
    clashes: list[tuple[Column, Column]] = field(default_factory=list)
    """Pairs with one role and equal claims to it, of which the first is read."""

    def index(self, role: R) -> int | None:
        return self.play[role].index if role in self.play else None

    @property
    def used(self) -> set[Column]:
        slots = [*self.slots, self.winner]
        own = (column for slot in slots for column in (slot.column, *slot.details.values()))
        return {*self.play.values(), *self.claims.values(), *filter(None, own)}

    @cached_property
    def names(self) -> set[str]:
        """Folded, those that stand where players do."""
        cells = (slot.column.names for slot in self.slots if slot.column and not slot.person)
        return {folded(slot.person) for slot in self.slots}.union(*cells)

    @property
    def description(self) -> str:
        roles = {slot.role for slot in self.slots}
        if self.row_per_player:
            return _("a row per player")
        if self.me:
            return _("one person’s own results")
        if R.PERSON in roles:
            return _("a column per person")
        if roles & {R.PLAYERS, R.LOSER, R.OPPONENT} or not roles:
            return _("a winner and a list of players")
        return _("numbered player columns")
