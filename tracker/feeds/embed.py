"""A leaderboard for other sites to frame."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.models import Club
from tracker.rankings.filters import LeaderboardFilter
from tracker.rankings.leaderboard import table_of
from tracker.rankings.views.bad_filters import refuse_bad_filter
from tracker.storage.snapshots import snapshot
from tracker.web.numbers import whole_number

EMBEDDED_ROWS = 10


@snapshot()
@club_view()
def embed(request: ClubRequest, club: Club) -> HttpResponse:
    selection = LeaderboardFilter(request.GET, club=club)
    if refusal := refuse_bad_filter(request, selection):
        return refusal
    board, rows = table_of(selection), whole_number(request.GET.get("rows"))
    shown = board.rows[: EMBEDDED_ROWS if rows is None else rows]
    context = {"filter": selection, "board": board, "rows": shown}
    response: Any = render(request, "feeds/embed.html", context)
    response.xframe_options_exempt = club.is_public
    return response  # type: ignore[no-any-return]
