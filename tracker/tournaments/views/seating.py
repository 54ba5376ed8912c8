"""Running the rounds. For owners."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.access_links import issue_table_links
from tracker.clubs.locking import holds_club
from tracker.clubs.models import Club, Role
from tracker.clubs.submitting import errors_as_messages, errors_into, posted
from tracker.tournaments import rounds
from tracker.tournaments.forms import SwapForm
from tracker.tournaments.progress import progress_of
from tracker.tournaments.views.finding import table_or_404, tournament_or_404
from tracker.web.marks import carried_out
from tracker.web.numbers import whole_number
from tracker.web.qr import qr_svg


@club_view(Role.OWNER)
@require_POST
@holds_club
def seat_round(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    tournament = tournament_or_404(club, pk)
    with errors_as_messages(request):
        if whole_number(request.POST.get("round")) != progress_of(tournament).next_number:
            raise ValidationError(_("The tournament has moved on. Here is how it stands now."))
        seated = rounds.seat_next_round(tournament, request.user)
        message = _("The final is seated.") if seated.is_final else _("Round %(number)d is seated.")
        messages.success(request, message % {"number": seated.number})
    return redirect(tournament)


@club_view(Role.OWNER)
@require_POST
def take_back_round(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    tournament = tournament_or_404(club, pk)
    with errors_as_messages(request):
        number = whole_number(request.POST.get("round")) or 0
        rounds.take_back_round(tournament, number, request.user)
        messages.success(request, _("The round is taken back, and its slips no longer work."))
    return redirect(tournament)


@club_view(Role.OWNER)
@holds_club
def swap_seats(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    progress = progress_of(tournament := tournament_or_404(club, pk))
    form = SwapForm(posted(request), progress)
    if form.is_valid():
        with errors_into(form):
            rounds.swap_seats(tournament, user=request.user, **form.cleaned_data)
            message = _("The seats are swapped. Each slip still works for its table.")
            messages.success(request, message)
            return redirect(tournament)
    context = {"form": form, "tournament": tournament, "round": progress.current}
    return render(request, "tournaments/swap.html", context)


@club_view(Role.OWNER)
@require_POST
@holds_club
def unseat(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    table = table_or_404(club, pk).table
    with errors_as_messages(request):
        player = whole_number(request.POST.get("player")) or 0
        rounds.unseat(table.tournament, pk, player, request.user)
        messages.success(request, _("They have dropped out, and the table goes on without them."))
    return redirect(table)


@club_view(Role.OWNER)
@require_POST
def dismiss_warnings(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    tournament = tournament_or_404(club, pk)
    with errors_as_messages(request):
        tables = [whole_number(text) or 0 for text in request.POST.getlist("table")]
        rounds.dismiss_warnings(tournament, tables, request.user)
        messages.success(request, _("Noted. The seats stay as they are."))
    return redirect(tournament)


@never_cache
@club_view(Role.OWNER)
@holds_club
def print_slips(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    """Each slip holds a new link, so only a POST shows any."""
    tournament = tournament_or_404(club, pk)
    if request.method != "POST":
        return render(request, "tournaments/slips_again.html", {"tournament": tournament})
    progress = progress_of(tournament)
    if only := whole_number(request.POST.get("table")):
        tables = [one for one in progress.tables if one.table.pk == only and one.is_playing]
    else:
        tables = progress.current.playing if progress.current else []
    if not tables:
        messages.info(request, _("No table is waiting for a result, so there are no slips."))
        return redirect(tournament)
    labels = {state.table.pk: f"{state.table} · {tournament}" for state in tables}
    links = issue_table_links(club, request.user, labels)
    slips = [
        {"state": state, "url": url, "qr": qr_svg(url, str(state.table))}
        for state in tables
        for url in [links[state.table.pk].url(request)]
    ]
    expiry = links[tables[0].table.pk].link.expires_at
    is_local = request.get_host().startswith(("localhost", "127.", "[::1]"))
    context = {"tournament": tournament, "slips": slips, "expiry": expiry, "is_local": is_local}
    page = render(request, "tournaments/slips.html", context)
    return carried_out(page, request.path)
