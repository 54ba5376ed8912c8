"""The tables that are derived from the plays. Updating, rebuilding and verifying go by these."""

from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from django.db.models import Model, QuerySet

from tracker.clubs.models import Club
from tracker.rankings.models import (
    Award,
    Backlog,
    ColumnTally,
    Matchup,
    RatedSeat,
    Standing,
    TurnTally,
)
from tracker.rankings.rating.cabinet import Earned
from tracker.rankings.rating.tallies import RIVALRY_FIELDS, TOTALS_FIELDS, Progress, Tallies

Values = tuple[Any, ...]

COLUMN_KEY = ["column_mask", "all_listed", "winner"]
TURN_KEY = ["player_count", "turn", "winner"]

totals_values = attrgetter(*TOTALS_FIELDS)
rivalry_values = attrgetter(*RIVALRY_FIELDS)


class TotalsTable(NamedTuple):
    title: str
    model: type[Model]
    key: Sequence[str]
    values: Sequence[str]
    rows: Callable[[Tallies], Iterable[Values]]
    """What the tallies hold for it: each row's key, then its values."""

    def of(self, club: Club) -> QuerySet[Any]:
        return self.model._default_manager.filter(club=club)


def _standings(tallies: Tallies) -> Iterable[Values]:
    for player, progress in tallies.progress.items():
        yield player, *progress, *totals_values(tallies.totals[player])


def _matchups(tallies: Tallies) -> Iterable[Values]:
    # The index is far quicker to fill in its own order.
    return ((*pair, *rivalry_values(tallies.rivalries[pair])) for pair in sorted(tallies.rivalries))


def _seat_counts(title: str, model: type[Model], key: Sequence[str], counter: str) -> TotalsTable:
    def rows(tallies: Tallies) -> Iterable[Values]:
        return ((*values, seats) for values, seats in getattr(tallies, counter).items() if seats)

    return TotalsTable(title, model, key, ["seats"], rows)


STANDINGS = TotalsTable(
    "the standings", Standing, ["player"], [*Progress._fields, *TOTALS_FIELDS], _standings
)
MATCHUPS = TotalsTable(
    "the head-to-head records", Matchup, ["player", "opponent"], RIVALRY_FIELDS, _matchups
)
SEAT_COUNTS = [
    _seat_counts("the column counts", ColumnTally, COLUMN_KEY, "columns"),
    _seat_counts("the turn-order counts", TurnTally, TURN_KEY, "turns"),
]
AWARDS = TotalsTable(
    "the trophies", Award, Earned._fields[:2], Earned._fields[2:], attrgetter("cabinet.earned")
)
TOTALS = [STANDINGS, MATCHUPS, *SEAT_COUNTS, AWARDS]
DERIVED_MODELS: list[type[Model]] = [Backlog, RatedSeat, *(table.model for table in TOTALS)]
