"""The leaderboard that pages, the admin, the API and the command all show."""

from dataclasses import dataclass

from django.db.models import Avg, Count, F, Q, Sum

from tracker.clubs.models import Measure
from tracker.plays.models import Seat
from tracker.rankings.filters import Selection


@dataclass
class Row:
    player: int
    name: str
    plays: int
    wins: int
    expected_wins: float
    average_columns: float | None
    rank: int = 0

    @property
    def losses(self) -> int:
        return self.plays - self.wins

    @property
    def win_rate(self) -> float:
        return self.wins / self.plays

    @property
    def wins_above_expected(self) -> float:
        return round(self.wins - self.expected_wins, 6)


@dataclass
class Leaderboard:
    ranked_by: Measure
    rows: list[Row]


def leaderboard(selection: Selection) -> Leaderboard:
    seats = Seat.objects.filter(
        play__in=selection.filter_queryset(selection.club.plays.all()),
        player__in=selection.club.players.active(),
    )
    totals = (
        seats.values_list("player", "player__name")
        .order_by()
        .annotate(
            Count("pk"),
            wins=Count("pk", filter=Q(winner=True)),
            expected=Sum(1.0 / F("play__player_count")),
            average=Avg("columns_claimed"),
        )
    )
    rows = sorted(
        (Row(*row) for row in totals), key=lambda row: (-row.wins_above_expected, row.name)
    )
    for row in rows:
        row.rank = 1 + sum(other.wins_above_expected > row.wins_above_expected for other in rows)
    return Leaderboard(Measure.WINS_ABOVE_EXPECTED, rows)
