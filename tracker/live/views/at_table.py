"""Starting a live game for a tournament table, whose players are settled."""

from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from tracker.clubs import link_limits
from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.models import Club, Role
from tracker.clubs.submitting import errors_as_messages
from tracker.live import scoring
from tracker.live.models import Mode
from tracker.plays.rights import author_of
from tracker.plays.tables import find_table


@club_view(Role.MEMBER, or_link=True)
@require_POST
def start_at_table(request: ClubRequest, club: Club, pk: int) -> HttpResponse:
    if not (table := find_table(club, pk)):
        raise Http404
    author = author_of(request.access, draft := table.draft())
    link_limits.count_addition(author)
    mode = next((mode for mode in Mode if mode == request.POST.get("mode")), Mode.TABLE)
    with errors_as_messages(request):
        game = scoring.start_game(club, draft.players, draft.variant, mode, author, table=pk)
        return redirect(game)
    return redirect(table.url)
