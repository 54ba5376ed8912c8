"""A picture, and the page from which to share or save it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.http import content_disposition_header

from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.models import Club, Player
from tracker.rankings.filters import LeaderboardFilter, Selection
from tracker.rankings.remembering import remembered
from tracker.rankings.views.bad_filters import refuse_bad_filter
from tracker.site.sharing.cards import Card, leaderboard_card, night_card, player_card
from tracker.storage.snapshots import snapshot


@dataclass(frozen=True)
class Subject:
    """What a picture is of. Its page's route is `route`, and its own is `route`-picture."""

    route: str
    arguments: list[Any]
    selection: Selection
    card: Callable[[], Card]

    @property
    def file_name(self) -> str:
        club, *others = self.arguments
        return "-".join(map(str, [club, self.route, *others])) + ".png"

    def address(self, suffix: str = "") -> str:
        path = reverse(self.route + suffix, args=self.arguments)
        return path + self.selection.query_of(self.selection.filters)


@club_view()
def picture(request: ClubRequest, club: Club, **which: Any) -> HttpResponse:
    subject = _subject(request, club, **which)
    if refusal := refuse_bad_filter(request, subject.selection):
        return refusal
    png = remembered(club, subject.address("-picture"), partial(_paint, subject))
    disposition = content_disposition_header(False, subject.file_name)
    return HttpResponse(png, "image/png", headers={"Content-Disposition": disposition})


@snapshot()
@club_view()
def share_page(request: ClubRequest, club: Club, **which: Any) -> HttpResponse:
    subject = _subject(request, club, **which)
    if refusal := refuse_bad_filter(request, subject.selection):
        return refusal
    context = {
        "card": subject.card(),
        "picture": subject.address("-picture"),
        "file_name": subject.file_name,
        "page": request.build_absolute_uri(subject.address()),
    }
    return render(request, "sharing/share.html", context)


def _subject(
    request: ClubRequest, club: Club, day: date | None = None, pk: int | None = None
) -> Subject:
    if day:
        selection = Selection(request.GET, club=club)
        return Subject("night", [club.slug, day], selection, partial(night_card, selection, day))
    asked = request.GET.copy()
    asked.pop("sort", None)  # a picture has the top of the ranking, however the page is sorted
    ranking = LeaderboardFilter(asked, club=club)
    if pk is None:
        return Subject("leaderboard", [club.slug], ranking, partial(leaderboard_card, ranking))
    was = get_object_or_404(Player.with_removed, club=club, pk=pk)
    player = get_object_or_404(club.players, pk=was.merged_into_id or pk)
    card = partial(player_card, ranking, player)
    return Subject("player", [club.slug, player.pk], ranking, card)


def _paint(subject: Subject) -> bytes:
    from tracker.site.sharing.painting import paint  # Pillow is large, and seldom needed

    return paint(subject.card())
