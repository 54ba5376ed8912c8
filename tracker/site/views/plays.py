"""The list of plays, and one play."""

from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.models import Club, Role
from tracker.exchange.writers.bgstats_link import bgstats_link
from tracker.live.lineup import lineup_by_place, result_board
from tracker.live.replays import replay_of
from tracker.plays.history import deleted_plays, steps_of
from tracker.plays.models import Play
from tracker.plays.own_notes import visible_facts
from tracker.plays.rights import may_write
from tracker.rankings.filters import PlayFilter, offer_players
from tracker.rankings.leaderboard import after_play
from tracker.rankings.rating.updating import is_behind, is_unrated
from tracker.rankings.statistics.rated_plays import with_rated_seats
from tracker.reviews.finding import context_beside
from tracker.tournaments.strays import offers_for
from tracker.tournaments.tables import read_table
from tracker.web.paging import page_after

PLAYS_PER_PAGE = 30


@club_view()
def play_list(request: ClubRequest, club: Club) -> HttpResponse:
    plays = club.plays.newest_first().with_seats()
    chosen = PlayFilter(request.GET, plays, club=club, is_member=request.access.is_member)
    offer_players(chosen, "player", "winner")
    try:
        page = page_after(chosen.qs, request.GET.get("cursor"), PLAYS_PER_PAGE)
    except ValidationError:
        return redirect("plays", club.slug)
    return render(request, "site/plays.html", {"filter": chosen, "page": page})


@club_view(Role.MEMBER)
def deleted_play_list(request: ClubRequest, club: Club) -> HttpResponse:
    return render(request, "site/deleted_plays.html", {"changes": deleted_plays(club)})


@club_view()
def play_page(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    play = get_object_or_404(with_rated_seats(Play.with_deleted.all()), club=club, pk=pk)
    play.club, member = club, request.access.is_member
    if play.is_deleted and not member:
        raise Http404
    replay = None if play.is_deleted else replay_of(play, request.GET.get("step", ""))
    lineup = replay.lineup if replay else lineup_by_place(play)
    same_day = club.plays.filter(played_on=play.played_on)
    context = {
        "play": play,
        "lineup": lineup,
        "board": result_board(lineup),
        "lists_columns": any(seat.columns for seat in play.seats.all()),
        "has_earlier": same_day.filter(position__lt=play.position).exists(),
        "has_later": same_day.filter(position__gt=play.position).exists(),
        "steps": steps_of(play) if member else [],
        "facts": visible_facts(request.access, play),
        "may_correct": may_write(request.access, play),
        "replay": replay,
        "at_table": read_table(club, play.table),
        "offers": offers_for(request.access, play),
        "bgstats_link": "" if play.is_deleted else bgstats_link(play),
        "is_unrated": is_unrated(play),
        "moves": after_play(play)
        if play.rated
        and request.access.can_write
        and "saved" in request.GET
        and not is_behind(club)
        else [],
    }
    if replay:
        context |= context_beside(replay)
    return render(request, "site/play.html", context)
