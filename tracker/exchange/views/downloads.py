"""The routes that give out files."""

from django.http import Http404, HttpRequest, HttpResponseBase

from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.models import Club, Role
from tracker.exchange import downloads
from tracker.exchange.formats import EXPORTS
from tracker.rankings.filters import LeaderboardFilter
from tracker.rankings.views.bad_filters import refuse_bad_filter


@club_view(Role.MEMBER)
def export(request: ClubRequest, club: Club, format: str) -> HttpResponseBase:
    if format not in EXPORTS:
        raise Http404
    return downloads.export_download(club, format)


@club_view()
def leaderboard_csv(request: ClubRequest, club: Club) -> HttpResponseBase:
    selection = LeaderboardFilter(request.GET, club=club)
    return refuse_bad_filter(request, selection) or downloads.leaderboard_download(selection)


def sheet_template(request: HttpRequest) -> HttpResponseBase:
    return downloads.template_download()
