from django.http import Http404
from django.shortcuts import get_object_or_404

from tracker.clubs.models import Club
from tracker.tournaments.models import Tournament
from tracker.tournaments.tables import TableState, read_table


def tournament_or_404(club: Club, pk: int) -> Tournament:
    return get_object_or_404(club.tournaments, pk=pk)


def table_or_404(club: Club, pk: int) -> TableState:
    if state := read_table(club, pk):
        return state
    raise Http404
