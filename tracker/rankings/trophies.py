"""The trophies, and what earns each. A player earns each once, in the first play that fits.

None depends on a rating, and none is given on a guess: what was not recorded earns nothing.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from games.board import COLUMNS, to_mask
from games.variants import MAX_PLAYERS, STANDARD

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

WHOLE_BOARD = to_mask(COLUMNS)
_EDGES, _MIDDLE = to_mask([2, 12]), to_mask([6, 7, 8])
_EVEN, _ODD = to_mask(COLUMNS[::2]), to_mask(COLUMNS[1::2])


class Win(NamedTuple):
    """A play as its winner saw it."""

    target: int
    columns_claimed: int | None
    columns: int
    """As a mask; 0 if they were not recorded."""
    turn: int | None
    streak: int
    """Before this play: wins in a row, or losses if negative."""
    rivals_counts: Sequence[int | None]
    rivals_streaks: Sequence[int]

    def has_all(self, columns: int) -> bool:
        return self.columns & columns == columns

    def keeps_off(self, columns: int) -> bool:
        return bool(self.columns) and not self.columns & columns

    def leaves_rivals_on(self, count: int) -> bool:
        return self.rivals_counts.count(count) == len(self.rivals_counts)


class Trophy(NamedTuple):
    slug: str
    """Stored, given by the API and the name of its badge, so it must never change."""
    name: "StrOrPromise"
    description: "StrOrPromise"
    is_won_by: Callable[[Win], bool]

    @property
    def badge(self) -> str:
        return f"topout/badges/{self.slug}.svg"


FULL_TRAVERSE = Trophy(
    "full-traverse",
    pgettext_lazy("trophy", "Full traverse"),
    _("Claim every column at least once, over any number of plays."),
    lambda win: False,  # no one play is enough: the `Cabinet` keeps count
)

_IN_ORDER = [
    Trophy(
        "first-summit", pgettext_lazy("trophy", "First summit"), _("Win a play."), lambda win: True
    ),
    Trophy(
        "middle-way",
        pgettext_lazy("trophy", "The middle way"),
        _("Win with 6, 7 and 8."),
        lambda win: win.has_all(_MIDDLE),
    ),
    Trophy(
        "both-edges",
        pgettext_lazy("trophy", "Both edges"),
        _("Win with 2 and 12."),
        lambda win: win.has_all(_EDGES),
    ),
    Trophy(
        "off-piste",
        pgettext_lazy("trophy", "Off piste"),
        _("Win with none of 6, 7 and 8."),
        lambda win: win.keeps_off(_MIDDLE),
    ),
    Trophy(
        "all-the-odds",
        pgettext_lazy("trophy", "All the odds"),
        _("Win with odd columns only."),
        lambda win: win.keeps_off(_EVEN),
    ),
    Trophy(
        "even-keel",
        pgettext_lazy("trophy", "Even keel"),
        _("Win with even columns only."),
        lambda win: win.keeps_off(_ODD),
    ),
    Trophy(
        "ridge-walk",
        pgettext_lazy("trophy", "Ridge walk"),
        _("Win with three columns side by side."),
        lambda win: bool(win.columns & win.columns >> 1 & win.columns >> 2),
    ),
    FULL_TRAVERSE,
    Trophy(
        "shut-out",
        pgettext_lazy("trophy", "Shut-out"),
        _("Win before anyone else claims a column."),
        lambda win: win.leaves_rivals_on(0),
    ),
    Trophy(
        "photo-finish",
        pgettext_lazy("trophy", "Photo finish"),
        _("Win at a table of three or four, with every rival one column short."),
        lambda win: len(win.rivals_counts) > 1 and win.leaves_rivals_on(win.target - 1),
    ),
    Trophy(
        "couldnt-stop",
        pgettext_lazy("trophy", "Couldn’t stop"),
        _("Win with more columns than it takes."),
        lambda win: (win.columns_claimed or 0) > win.target,
    ),
    Trophy(
        "last-on-the-rope",
        pgettext_lazy("trophy", "Last on the rope"),
        _("Go last at a table of four, and win."),
        lambda win: win.turn == MAX_PLAYERS,
    ),
    Trophy(
        "expedition",
        pgettext_lazy("trophy", "Expedition"),
        _("Win a play to four or five columns."),
        lambda win: win.target > STANDARD.target,
    ),
    Trophy(
        "hat-trick",
        pgettext_lazy("trophy", "Hat-trick"),
        _("Win three plays in a row."),
        lambda win: win.streak >= 2,
    ),
    Trophy(
        "avalanche",
        pgettext_lazy("trophy", "Avalanche"),
        _("Win against someone who had won three in a row."),
        lambda win: max(win.rivals_streaks) >= 3,
    ),
    Trophy(
        "second-wind",
        pgettext_lazy("trophy", "Second wind"),
        _("Win after losing five in a row."),
        lambda win: win.streak <= -5,
    ),
]

TROPHIES = {trophy.slug: trophy for trophy in _IN_ORDER}
