"""A club's records, champions and trophies."""

from django.http import HttpResponse
from django.shortcuts import render

from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.models import Club
from tracker.rankings.statistics.awards import holders
from tracker.rankings.statistics.club_records import club_records, season_champions
from tracker.storage.snapshots import snapshot
from tracker.tournaments.champions import champions_of


@snapshot()
@club_view()
def records_page(request: ClubRequest, club: Club) -> HttpResponse:
    context = {
        "records": club_records(club),
        "seasons": season_champions(club),
        "tournaments": champions_of(club),
        "cabinet": holders(club),
    }
    return render(request, "records/page.html", context)
