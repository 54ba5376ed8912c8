"""The odds of a few columns, as the explorer and the API ask for them."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from games.board import CLIMBERS, COLUMNS
from games.dice import ROLLS
from games.notation import UnreadableColumns, read_columns
from games.odds import chance_to_make, rolls_that_make
from tracker.clubs.text import refusal


@dataclass(frozen=True)
class Odds:
    columns: list[int]
    total = len(ROLLS)

    @property
    def rolls(self) -> int:
        return rolls_that_make(self.columns)

    @property
    def chance(self) -> float:
        return float(chance_to_make(self.columns))

    @property
    def bust_chance(self) -> float:
        return float(1 - chance_to_make(self.columns))


def read_odds(typed: Sequence[str]) -> Odds:
    try:
        columns = set(read_columns(" ".join(typed)))
    except UnreadableColumns:
        columns = set()
    if not 1 <= len(columns) <= CLIMBERS or not columns <= set(COLUMNS):
        raise refusal("columns", "invalid", _("Choose one, two or three columns from 2 to 12."))
    return Odds(sorted(columns))
