from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.models import Club
from tracker.rankings.filters import Selection
from tracker.rankings.leaderboard import leaderboard


@club_view()
def leaderboard_page(request: ClubRequest, club: Club) -> HttpResponse:
    selection = Selection(request.GET, club.plays.all(), club=club)
    selection.is_valid()
    context = {"filter": selection, "board": leaderboard(selection)}
    return render(request, "rankings/leaderboard.html", context)


@club_view()
def player_page(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    player = get_object_or_404(club.players, pk=pk)
    plays = club.plays.filter(seats__player=player).newest_first().with_seats()[:12]
    return render(request, "rankings/player.html", {"player": player, "plays": plays})
