"""Creating a tournament, its settings and its entrants. For owners."""

from collections.abc import Sequence

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.locking import holds_club
from tracker.clubs.models import Club, Role
from tracker.clubs.submitting import errors_as_messages, errors_into, posted
from tracker.plays.drafts import SeatDraft
from tracker.plays.lookalikes import near_names
from tracker.tournaments import entries, organising
from tracker.tournaments.forms import USUAL_ROUNDS, EntrantsForm, TournamentForm
from tracker.tournaments.models import Tournament
from tracker.tournaments.progress import progress_of
from tracker.tournaments.views.finding import tournament_or_404
from tracker.web.numbers import whole_number

MOST_DOUBTS = 5


@club_view(Role.OWNER)
def new_tournament(request: ClubRequest, club: Club) -> HttpResponse:
    form = TournamentForm(posted(request), Tournament(club=club, rounds=USUAL_ROUNDS))
    who = EntrantsForm(posted(request), club)
    if all([form.is_valid(), who.is_valid()]):
        with errors_into(form):
            doubts = _doubts(club, who.entrants())
            tournament = organising.create_tournament(form.instance, who.entrants(), request.user)
            messages.success(request, _("%(name)s is ready.") % {"name": tournament})
            _warn(request, doubts)
            return redirect(tournament)
    return render(request, "tournaments/new.html", {"form": form, "who": who})


@club_view(Role.OWNER)
@holds_club
def edit_tournament(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    tournament = tournament_or_404(club, pk)
    form = TournamentForm(posted(request), tournament_or_404(club, pk), tournament.tables.exists())
    if form.is_valid():
        with errors_into(form):
            organising.update_tournament(form.instance, request.user)
            messages.success(request, _("%(name)s is saved.") % {"name": form.instance})
            return redirect(tournament)
    return render(request, "tournaments/edit.html", {"form": form, "tournament": tournament})


@club_view(Role.OWNER)
def delete_tournament(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    tournament = tournament_or_404(club, pk)
    if request.method != "POST":
        return render(request, "tournaments/delete.html", {"tournament": tournament})
    organising.delete_tournament(tournament, request.user)
    messages.success(request, _("The tournament is deleted. Its plays stay."))
    return redirect("tournaments", club.slug)


@club_view(Role.OWNER)
@holds_club
def entrant_list(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    progress = progress_of(tournament := tournament_or_404(club, pk))
    who = EntrantsForm(posted(request), club, (one.player_id for one in progress.entrants))
    if who.is_valid():
        with errors_into(who):
            if not (entrants := who.entrants()):
                raise ValidationError(_("Tick a player, or type a name."))
            doubts = _doubts(club, entrants)
            count = len(entries.enter(tournament, entrants, request.user))
            message = ngettext(
                "%(count)d player is checked in, and has a seat from the next round.",
                "%(count)d players are checked in, and have seats from the next round.",
                count,
            )
            messages.success(request, message % {"count": count})
            _warn(request, doubts)
            return redirect("tournament-entrants", club.slug, pk)
    context = {
        "tournament": tournament,
        "progress": progress,
        "entrants": sorted(progress.entrants, key=lambda entrant: entrant.player.sort_key),
        "who": who,
    }
    return render(request, "tournaments/entrants.html", context)


@club_view(Role.OWNER)
@require_POST
@holds_club
def set_attendance(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    """The button's name says what to do, and its value to whom."""
    progress, user = progress_of(tournament := tournament_or_404(club, pk)), request.user
    response = redirect("tournament-entrants", club.slug, pk)
    step = next((one for one in ("present", "absent", "withdraw") if one in request.POST), "")
    chosen = whole_number(request.POST.get(step))
    entrant = next((one for one in progress.entrants if one.player_id == chosen), None)
    with errors_as_messages(request):
        if "all-absent" in request.POST and not progress.rounds:
            entries.mark_absent(tournament, progress.present, user)
            messages.success(request, _("Everyone is marked absent. Check each in as they come."))
            return response
        if not entrant:
            raise ValidationError(_("The list has changed. Here is how it stands now."))
        if step == "present":
            entries.enter(tournament, [SeatDraft(player=entrant.player_id)], user)
            message = _("%(name)s is checked in.")
        elif step == "absent":
            entries.mark_absent(tournament, [entrant.player_id], user)
            message = _("%(name)s is marked absent, and gets no seat until checked in.")
        else:
            entries.withdraw(tournament, entrant.player_id, user)
            message = _("%(name)s is out, and gets no more seats.")
        messages.success(request, message % {"name": entrant.player})
        if step != "withdraw":  # so that a long list stays where it was
            response["Location"] += f"#entrant{entrant.player_id}"
    return response


def _doubts(club: Club, entrants: Sequence[SeatDraft]) -> list[str]:
    players = entries.find_players(club, entrants)
    message = _("%(name)s is a new player. If you meant %(others)s, merge them under Players.")
    return [
        message % {"name": players[index], "others": get_text_list([*names], _("or"))}
        for index, names in near_names(club, players).items()
    ]


def _warn(request: ClubRequest, doubts: Sequence[str]) -> None:
    for doubt in doubts[:MOST_DOUBTS]:
        messages.warning(request, doubt)
