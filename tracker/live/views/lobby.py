"""Starting a live game."""

from django.core.exceptions import ValidationError
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render

from tracker.clubs import link_limits
from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.models import Club
from tracker.clubs.unsent import kept_through_login, take_unsent
from tracker.live import scoring
from tracker.live.forms import StartForm, is_usually_rated
from tracker.live.models import LiveGame, Status
from tracker.plays.drafts import PlayDraft, SeatDraft
from tracker.plays.picking import picker
from tracker.plays.questions import doubts_about_names
from tracker.plays.rights import author_of
from tracker.web.numbers import whole_number

LISTED_GAMES = 20


@kept_through_login
@club_view(or_link=True)
def lobby(request: ClubRequest, club: Club) -> HttpResponse:
    is_posted, doubts = request.method == "POST", []
    author = author_of(request.access, PlayDraft([])) if is_posted else None
    earlier = _game_to_rematch(request, club)
    data = request.POST if is_posted else take_unsent(request) if request.access.can_log else None
    form = _start_form(data, earlier)
    if is_posted and form.is_valid():
        try:
            if not (doubts := doubts_about_names(club, form)):
                link_limits.count_addition(author)
                options = {"user": author, "rematch_of": earlier, **form.cleaned_data}
                return redirect(scoring.start_game(club, form.seat_drafts(), **options))
        except ValidationError as refusal:
            form.show_refusal(refusal)
    games = club.live_games.with_bookmarks().order_by("-id")
    context = {
        "form": form,
        "doubts": doubts,
        "picker": picker(club) if request.access.can_log else None,
        "games": games.in_progress()[:LISTED_GAMES],
        "abandoned": games.filter(status=Status.ABANDONED)[:LISTED_GAMES],
    }
    return render(request, "live/lobby.html", context)


def _game_to_rematch(request: ClubRequest, club: Club) -> LiveGame | None:
    number = whole_number(request.GET.get("rematch"))
    return club.live_games.with_seats().filter(pk=number).first() if number else None


def _start_form(data: QueryDict | None, earlier: LiveGame | None) -> StartForm:
    """Empty, or set for a rematch in which the next player starts."""
    if not earlier:
        return StartForm(data, [])
    first, *others = (SeatDraft.again(one) for one in earlier.players if not one.merged_into_id)
    display = {"hide_odds": earlier.hide_odds, "hide_sums": earlier.hide_sums}
    options = {"mode": earlier.mode, "variant": earlier.variant_id, **display}
    if earlier.is_rated != is_usually_rated(earlier.mode):
        options["rated"] = "yes" if earlier.is_rated else "no"
    return StartForm(data, [*others, first], **options)
