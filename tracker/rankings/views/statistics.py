"""The leaderboard, and the pages of statistics around it."""

from datetime import date
from typing import Any

from django.db.models import Q, QuerySet
from django.db.models.functions import Least
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.models import Club, Player
from tracker.plays.models import Play
from tracker.rankings import method
from tracker.rankings.filters import (
    ColumnsFilter,
    LeaderboardFilter,
    RivalsFilter,
    Selection,
    offer_players,
)
from tracker.rankings.leaderboard import Row, Table, table_of
from tracker.rankings.models import RatedSeat, Season
from tracker.rankings.statistics import charts, head_to_head
from tracker.rankings.statistics.awards import shelf_of
from tracker.rankings.statistics.champions import with_its_leaders
from tracker.rankings.statistics.columns import column_statistics
from tracker.rankings.statistics.nights import recap
from tracker.rankings.statistics.placing import placing
from tracker.rankings.statistics.profiles import profile
from tracker.rankings.statistics.reasons import reasons
from tracker.rankings.statistics.recent_form import recent_form
from tracker.storage.snapshots import snapshot
from tracker.web.paging import numbered_page

ROWS_PER_PAGE = 50
LATEST_PLAYS = 9
PLAYS_OF_A_NIGHT = 60


def explanation(request: HttpRequest) -> HttpResponse:
    context = {
        "start": method.rating_of(method.NEWCOMER.mean),
        "deviation": method.deviation_of(method.NEWCOMER.variance),
        "provisional_plays": method.PROVISIONAL_PLAYS,
        "leads": [(lead, _chance_with_lead(lead)) for lead in (0, 25, 50, 100, 200)],
    }
    return render(request, "rankings/explanation.html", context)


@snapshot()
@club_view()
def leaderboard_page(request: ClubRequest, club: Club) -> HttpResponse:
    selection = LeaderboardFilter(request.GET, club=club)
    board = table_of(selection)
    page = numbered_page(request, board.rows, ROWS_PER_PAGE)
    lines = _lines(selection, board, list(page))
    context = {"filter": selection, "board": board, "page": page, "lines": lines}
    context["latest_season"] = _latest_season(club)
    context["podium"] = [f"{row.rank}. {row.name}" for row in board.rows[:3]]
    if own := placing(board, request.access.player):
        on_page = [line for line in lines if line["row"].player == own.row.player]
        # From another page it has no bar, since the bars' scale is this page's.
        context["own"] = on_page or [_lines(selection, board, [own.row])[0] | {"interval": None}]
    if season := selection.value("season"):
        context["season"] = with_its_leaders(season, board)
    return render(request, "rankings/leaderboard.html", context)


@snapshot()
@club_view()
def player_page(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    present_or_merged = Q(is_removed=False) | Q(merged_into__isnull=False)
    player = get_object_or_404(Player.with_removed, present_or_merged, club=club, pk=pk)
    if player.merged_into:
        return redirect(player.merged_into)
    selection = Selection(request.GET, club=club)
    found = profile(selection, player)
    ranking = LeaderboardFilter(_replacing(request, sort=""), club=club)
    table = table_of(ranking)
    place = placing(table, player)
    context = {
        "filter": selection,
        "latest_season": _latest_season(club),
        "ranking": ranking,
        "table": table,
        "placing": place,
        "page_number": place.rows_before // ROWS_PER_PAGE + 1 if place else 1,
        "player": player,
        "profile": found,
        "shelf": shelf_of(player) if found.plays and not player.is_guest else None,
        "chart": charts.RatingChart(found.curve),
        "board": charts.heat_board(found.column_rates, _("How often each column was claimed.")),
        "plays": _latest_plays(selection.seats_of(player), selection.friendlies_of(player)),
    }
    return render(request, "rankings/player.html", context)


@snapshot()
@club_view()
def head_to_head_page(request: ClubRequest, club: Club) -> HttpResponse:
    asked: QueryDict = request.GET
    # An empty `player`, which is what the form sends for "Anyone", asks for the grid.
    if "player" not in asked and not asked.get("opponent"):
        asked = _replacing(request, player=_first_of_interest(request, club))
    selection = RivalsFilter(asked, club=club)
    offer_players(selection, "player", "opponent")
    context: dict[str, Any] = {"filter": selection}
    match selection.rivals:
        case [player, opponent]:
            shared = selection.seats_of(player).filter(play__rated_seats__player=opponent)
            context |= {"meeting": head_to_head.between(selection, player, opponent)}
            context |= {"ever": head_to_head.between(Selection(club=club), player, opponent)}
            context |= {"plays": _latest_plays(shared)}
        case [player]:
            meetings = head_to_head.against_everyone(selection, player)
            context |= {"player": player, "page": numbered_page(request, meetings, ROWS_PER_PAGE)}
            context |= {"has_plays": selection.seats_of(player).exists}
        case _:
            context |= {"grid": head_to_head.grid(selection), "has_plays": selection.seats().exists}
    return render(request, "rankings/head_to_head.html", context)


@snapshot()
@club_view()
def columns_page(request: ClubRequest, club: Club) -> HttpResponse:
    selection = ColumnsFilter(request.GET, club=club)
    offer_players(selection, "player")
    statistics = column_statistics(selection)
    claimed = {row.column: row.claimed for row in statistics.columns}
    context = {
        "filter": selection,
        "statistics": statistics,
        "player": selection.value("player"),
        "board": charts.heat_board(claimed, _("How often each column was claimed.")),
    }
    return render(request, "rankings/columns.html", context)


@snapshot()
@club_view()
def night_page(request: ClubRequest, club: Club, day: date) -> HttpResponse:
    selection = Selection(request.GET, club=club)
    plays = selection.narrow(club.plays.with_seats())
    days = plays.values_list("played_on", flat=True)
    night = recap(selection, day)
    context = {
        "filter": selection,
        "recap": night,
        "chat_text": night.chat_text(request),
        "plays": plays.filter(played_on=day).order_by("position")[:PLAYS_OF_A_NIGHT],
        "earlier": days.filter(played_on__lt=day).order_by("-played_on").first(),
        "later": days.filter(played_on__gt=day).order_by("played_on").first(),
    }
    return render(request, "rankings/night.html", context)


def _lines(selection: LeaderboardFilter, board: Table, rows: list[Row]) -> list[dict[str, Any]]:
    players = [row.player for row in rows]
    form, why = recent_form(selection, players), reasons(selection, board, players)
    return [
        {
            "row": row,
            "interval": interval,
            "form": form.get(row.player, []),
            "reason": why.get(row.player),
        }
        for row, interval in zip(rows, charts.intervals(rows), strict=True)
    ]


def _latest_season(club: Club) -> Season | None:
    """The one that is running, or else the last to have ended."""
    today = club.today()
    begun = club.seasons.filter(starts_on__lte=today)
    return begun.order_by(Least("ends_on", today).desc(), "-starts_on", "-id").first()


def _first_of_interest(request: ClubRequest, club: Club) -> str:
    """The id of the reader's own player, or else the leader's."""
    if own := request.access.player:
        return str(own.pk)
    rows = table_of(LeaderboardFilter(_replacing(request, sort=""), club=club)).rows
    return str(rows.players[0]) if rows else ""


def _replacing(request: HttpRequest, **values: str) -> QueryDict:
    asked = request.GET.copy()
    for name, value in values.items():
        asked[name] = value
    return asked


def _latest_plays(
    seats: QuerySet[RatedSeat], friendlies: QuerySet[Play] | None = None
) -> QuerySet[Play]:
    ids = seats.order_by("-played_on", "-number").values_list("play", flat=True)[:LATEST_PLAYS]
    latest = list(ids)
    if friendlies is not None:
        latest += friendlies.order_by("-played_on", "-position").values_list("pk", flat=True)[
            :LATEST_PLAYS
        ]
    return Play.objects.filter(pk__in=latest).newest_first().with_seats()[:LATEST_PLAYS]


def _chance_with_lead(points: int) -> float:
    skills = [method.Skill(points / method.POINTS, 0), method.Skill(0, 0)]
    return method.win_chances(skills, [None, None])[0]
