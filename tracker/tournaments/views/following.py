"""The pages that anyone who sees the club can follow a tournament on."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from games.tournaments.seating import table_sizes
from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.models import Club
from tracker.plays.rights import may_write
from tracker.storage.snapshots import snapshot
from tracker.tournaments.progress import Progress, progress_of, progress_of_each
from tracker.tournaments.rounds import live_games_at
from tracker.tournaments.strays import offers_at
from tracker.tournaments.views.finding import table_or_404, tournament_or_404
from tracker.web.numbers import whole_number
from tracker.web.paging import numbered_page


@club_view()
def tournament_list(request: ClubRequest, club: Club) -> HttpResponse:
    page = numbered_page(request, club.tournaments.order_by("-id"), 12)
    context = {"page": page, "tournaments": progress_of_each(page)}
    return render(request, "tournaments/list.html", context)


@snapshot()
@club_view()
def tournament_page(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    tournament = tournament_or_404(club, pk)
    if _is_unchanged(request, club):
        return HttpResponse(status=204)
    progress = progress_of(tournament)
    wanted = whole_number(request.GET.get("round"))
    sizes = table_sizes(len(progress.present), tournament.table_size)
    context = _context(progress) | {
        "round": next((one for one in progress.rounds if one.number == wanted), progress.current),
        "table_count": sum(size > 1 for size in sizes),
    }
    return render(request, "tournaments/tournament.html", context)


@snapshot()
@club_view()
def tv_page(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    tournament = tournament_or_404(club, pk)
    if _is_unchanged(request, club):
        return HttpResponse(status=204)
    return render(request, "tournaments/tv.html", _context(progress_of(tournament)))


@snapshot()
@club_view()
def table_page(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    state = table_or_404(club, pk)
    context = {
        "state": state,
        "tournament": state.table.tournament,
        "game": live_games_at(club, [state]).get(pk),
        "offers": offers_at(request.access, state),
        "may_settle": request.access.can_settle(pk),
        "may_correct": state.play and may_write(request.access, state.play),
    }
    return render(request, "tournaments/table.html", context)


def _is_unchanged(request: ClubRequest, club: Club) -> bool:
    """A page that keeps itself current says which revision it shows."""
    return request.GET.get("shown") == club.revision


def _context(progress: Progress) -> dict[str, Any]:
    return {"progress": progress, "tournament": progress.tournament, "round": progress.current}
