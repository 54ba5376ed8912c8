"""Who leads each season, and who won those that are over."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import F, Max

from tracker.clubs.models import Club, Measure
from tracker.rankings.leaderboard import SCORE_SUMS, Row, make_row, rank
from tracker.rankings.models import RatedSeat, Season
from tracker.rankings.remembering import remembered


def with_leaders(club: Club, seasons: Sequence[Season]) -> list[Season]:
    """Fill in `leaders`: the best of those with enough plays, several if they tie."""
    ids = [season.pk for season in seasons]
    leaders = remembered(club, ("champions", ids), lambda: _leaders(club, ids))
    for season in seasons:
        season.leaders = leaders.get(season.pk, [])
    return list(seasons)


def _leaders(club: Club, seasons: list[int]) -> dict[int, list[Row]]:
    in_season = club.rated_seats.filter(
        is_guest=False,
        club__seasons__in=seasons,
        club__seasons__starts_on__lte=F("played_on"),
        club__seasons__ends_on__gte=F("played_on"),
    )
    sums: Any = in_season.values_list("club__seasons", "player").annotate(
        last=Max("pk"), **SCORE_SUMS
    )
    qualified = sums.filter(plays__gte=club.champion_min_plays)
    last_seats = RatedSeat.objects.filter(pk__in=qualified.values("last")).values_list(
        "pk", "player__name", "player__is_retired", "mean", "variance", "number"
    )
    states = {seat: state for seat, *state in last_seats}
    tables = defaultdict(list)
    for season, player, last, *score in qualified:
        if last in states:  # a write may come between the two reads
            tables[season].append(make_row(player, score, *states[last]))
    measure = Measure(club.seasons_ranked_by)
    return {
        season: [row for row in rank(rows, measure) if row.rank == 1]
        for season, rows in tables.items()
    }
