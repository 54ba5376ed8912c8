"""The leaderboard, and the pages of statistics around it."""

from datetime import date
from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.models import Club, Player
from tracker.paging import numbered_page
from tracker.plays.models import Play
from tracker.rankings import charts, head_to_head, method
from tracker.rankings.champions import with_leaders
from tracker.rankings.columns import column_statistics
from tracker.rankings.filters import (
    ColumnsFilter,
    LeaderboardFilter,
    RivalsFilter,
    Selection,
    offer_players,
)
from tracker.rankings.leaderboard import leaderboard
from tracker.rankings.models import RatedSeat
from tracker.rankings.nights import recap
from tracker.rankings.profiles import profile
from tracker.rankings.recent_form import recent_form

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


@club_view()
def leaderboard_page(request: ClubRequest, club: Club) -> HttpResponse:
    selection = LeaderboardFilter(request.GET, club=club)
    board = leaderboard(selection)
    page = numbered_page(request, board.rows, ROWS_PER_PAGE)
    form = recent_form(selection, [row.player for row in page])
    lines = [
        {"row": row, "interval": interval, "form": form.get(row.player, [])}
        for row, interval in zip(page, charts.intervals(list(page)), strict=True)
    ]
    context = {"filter": selection, "board": board, "page": page, "lines": lines}
    if season := selection.value("season"):
        context["season"] = with_leaders(club, [season])[0]
    return render(request, "rankings/leaderboard.html", context)


@club_view()
def player_page(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    present_or_merged = Q(is_removed=False) | Q(merged_into__isnull=False)
    player = get_object_or_404(Player.with_removed, present_or_merged, club=club, pk=pk)
    if player.merged_into:
        return redirect(player.merged_into)
    selection = Selection(request.GET, club=club)
    found = profile(selection, player)
    context = {
        "filter": selection,
        "player": player,
        "profile": found,
        "chart": charts.RatingChart(found.curve),
        "board": charts.heat_board(found.column_rates, _("How often each column was claimed.")),
        "plays": _latest_plays(selection.seats_of(player)),
    }
    return render(request, "rankings/player.html", context)


@club_view()
def head_to_head_page(request: ClubRequest, club: Club) -> HttpResponse:
    selection = RivalsFilter(request.GET, club=club)
    offer_players(selection, "player", "opponent")
    context: dict[str, Any] = {"filter": selection}
    match selection.rivals:
        case [player, opponent]:
            shared = selection.seats_of(player).filter(play__rated_seats__player=opponent)
            context |= {"meeting": head_to_head.between(selection, player, opponent)}
            context |= {"plays": _latest_plays(shared)}
        case [player]:
            meetings = head_to_head.against_everyone(selection, player)
            context |= {"player": player, "page": numbered_page(request, meetings, ROWS_PER_PAGE)}
        case _:
            context |= {"grid": head_to_head.grid(selection)}
    return render(request, "rankings/head_to_head.html", context)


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


@club_view()
def night_page(request: ClubRequest, club: Club, day: date) -> HttpResponse:
    selection = Selection(request.GET, club=club)
    plays = selection.narrow(club.plays.with_seats())
    days = plays.values_list("played_on", flat=True)
    context = {
        "filter": selection,
        "recap": recap(selection, day),
        "plays": plays.filter(played_on=day).order_by("position")[:PLAYS_OF_A_NIGHT],
        "earlier": days.filter(played_on__lt=day).order_by("-played_on").first(),
        "later": days.filter(played_on__gt=day).order_by("played_on").first(),
    }
    return render(request, "rankings/night.html", context)


def _latest_plays(seats: QuerySet[RatedSeat]) -> QuerySet[Play]:
    ids = seats.order_by("-played_on", "-number").values_list("play", flat=True)[:LATEST_PLAYS]
    return Play.objects.filter(pk__in=list(ids)).newest_first().with_seats()


def _chance_with_lead(points: int) -> float:
    skills = [method.Skill(points / method.POINTS, 0), method.Skill(0, 0)]
    return method.win_chances(skills, [None, None])[0]
