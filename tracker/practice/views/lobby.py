"""Starting a practice game, finding one again, and deleting it."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from tracker.clubs.access import UserRequest
from tracker.clubs.submitting import errors_into, posted
from tracker.practice import limits, playing
from tracker.practice.forms import StartForm
from tracker.practice.views.games import own_games

SHOWN_UNFOLDED = 5


@login_required
def lobby(request: UserRequest) -> HttpResponse:
    games = own_games(request).defer("log")
    latest = games.order_by("pk").values(*StartForm.base_fields).last()
    form = StartForm(posted(request), initial=latest)
    if form.is_valid():
        with errors_into(form):
            game = playing.start_game(request.user, **form.cleaned_data)
            return redirect(f"{game.get_absolute_url()}?step=0")
    recent = list(games.order_by("-played_at", "-pk"))
    context = {
        "form": form,
        "ongoing": next((game for game in recent[:1] if not game.is_finished), None),
        "recent": recent[:SHOWN_UNFOLDED],
        "earlier": recent[SHOWN_UNFOLDED:],
        "most_games": limits.MOST_GAMES,
    }
    return render(request, "practice/lobby.html", context)


@login_required
def delete(request: UserRequest, pk: int) -> HttpResponse:
    game = get_object_or_404(own_games(request), pk=pk)
    if request.method != "POST":
        return render(request, "practice/delete.html", {"game": game})
    game.delete()
    messages.success(request, _("The practice game is deleted."))
    return redirect("practice")
