"""Who leads each season, and who won those that are over."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from django.db.models import F, Max
from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from tracker.clubs.models import Club, Measure
from tracker.rankings.leaderboard import SCORE_SUMS, Row, Table, make_row, rank
from tracker.rankings.models import RatedSeat, Season
from tracker.rankings.remembering import remembered

MOST_NAMES = 3

_ROOM_FOR_AN_ID = 2**38
"""With a seat's id below its number, the highest of one value is the latest seat."""


class Title(NamedTuple):
    leaders: list[Row]
    note: str


def with_leaders(club: Club, seasons: Sequence[Season]) -> list[Season]:
    """Fill in `leaders`, several if they tie, and `title_note`."""
    ids = [season.pk for season in seasons]
    titles = remembered(club, ("champions", ids), lambda: _titles(club, ids))
    for season in seasons:
        season.leaders, season.title_note = titles[season.pk]
    return list(seasons)


def with_its_leaders(season: Season, shown: Table) -> Season:
    """As `with_leaders`, but a season's own table is not added up a second time."""
    club = shown.selection.club
    if shown.selection.question != [("season", season.pk)]:
        return with_leaders(club, [season])[0]
    season.leaders, season.title_note = remembered(
        club, ("title", season.pk), lambda: _title(list(shown.rows), _fewest(club))
    )
    return season


def _fewest(club: Club) -> int:
    return max(club.champion_min_plays, 1)


def _titles(club: Club, seasons: list[int]) -> dict[int, Title]:
    tables, measure = _tables(club, seasons), Measure(club.seasons_ranked_by)
    return {season: _title(rank(tables[season], measure), _fewest(club)) for season in seasons}


def _title(table: list[Row], fewest: int) -> Title:
    """Turning up is not enough: a losing record takes the title only by topping a real contest."""
    qualified = [row for row in table if row.plays >= fewest]
    if not qualified:
        return Title([], _("Nobody has enough plays for the title."))
    contested = len(qualified) > 1
    worthy = [
        row
        for row in qualified
        if row.wins_above_expected >= 0 or (row.wins and row.rank == 1 and contested)
    ]
    if not worthy:
        return Title([], _("Nobody with enough plays for the title has won an even share of them."))
    best = worthy[0].rank
    note = " ".join(_why_not([row for row in table if row.rank < best], fewest))
    return Title([row for row in worthy if row.rank == best], note)


def _why_not(higher: list[Row], fewest: int) -> Iterator[str]:
    if absent := [row for row in higher if row.plays < fewest]:
        yield ngettext(
            "%(names)s ranks higher, but has fewer than the %(plays)d plays that the title needs.",
            "%(names)s rank higher, but have fewer than the %(plays)d plays that the title needs.",
            len(absent),
        ) % {"names": _names(absent), "plays": fewest}
    if losing := [row for row in higher if row.plays >= fewest]:
        yield ngettext(
            "%(names)s ranks higher, but has won less than an even share.",
            "%(names)s rank higher, but have won less than an even share.",
            len(losing),
        ) % {"names": _names(losing)}


def _names(rows: list[Row]) -> str:
    if len(rows) > MOST_NAMES:
        return _("%(count)d players") % {"count": len(rows)}
    return str(get_text_list([row.name for row in rows], _("and")))


def _tables(club: Club, seasons: list[int]) -> defaultdict[int, list[Row]]:
    in_season = club.rated_seats.filter(
        is_guest=False,
        club__seasons__in=seasons,
        club__seasons__starts_on__lte=F("played_on"),
        club__seasons__ends_on__gte=F("played_on"),
    )
    sums: Any = in_season.values_list("club__seasons", "player").annotate(
        last=Max(F("number") * _ROOM_FOR_AN_ID + F("pk")) % _ROOM_FOR_AN_ID, **SCORE_SUMS
    )
    last_seats = RatedSeat.objects.filter(pk__in=sums.values("last")).values_list(
        "pk", "player__name", "player__is_retired", "mean", "variance", "number"
    )
    states = {seat: state for seat, *state in last_seats}
    tables = defaultdict(list)
    for season, player, last, *score in sums:
        if last in states:  # a write may come between the two reads
            tables[season].append(make_row(player, score, *states[last]))
    return tables
