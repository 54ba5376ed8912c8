"""Looking back on a finished practice game."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from tracker.live.playback import Playback, step_asked
from tracker.practice.reviewing import findings_of
from tracker.practice.views.games import own_games
from tracker.reviews.finding import NoReview
from tracker.reviews.presenting import review_context


@login_required
@require_safe
def review_page(request: HttpRequest, pk: int) -> HttpResponse:
    game = get_object_or_404(own_games(request), pk=pk)
    replay = Playback(game.names, game.book, step_asked(request.GET.get("step", ""), game.book))
    context: dict[str, Any] = {"game": game}
    try:
        context |= review_context(findings_of(game), replay, reader=game.seat)
    except NoReview as absence:
        context["no_review"] = absence.why
    return render(request, "practice/review.html", context)
