"""What a club gives out: downloads, a feed of results, and a leaderboard for other sites."""

from datetime import datetime, time
from operator import attrgetter
from typing import Any
from zoneinfo import ZoneInfo

from django.contrib.syndication.views import Feed
from django.db.models import OuterRef, Subquery
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import escape
from django.utils.translation import gettext as _

from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.models import Club, Role
from tracker.error_pages import error_response
from tracker.exchange import downloads
from tracker.exchange.formats import EXPORTS
from tracker.plays.models import Action, Change, Kind, Play
from tracker.rankings.filters import LeaderboardFilter
from tracker.rankings.leaderboard import leaderboard

FEED_PLAYS = 50
FEED_CHANGES = 500
ARRIVALS = (Action.CREATED, Action.RESTORED)
EMBEDDED_ROWS = 10


@club_view(Role.MEMBER)
def export(request: ClubRequest, club: Club, format: str) -> HttpResponseBase:
    if format not in EXPORTS:
        raise Http404
    return downloads.export_download(club, format)


@club_view()
def leaderboard_csv(request: ClubRequest, club: Club) -> HttpResponseBase:
    selection = LeaderboardFilter(request.GET, club=club)
    return _bad_filter(request, selection) or downloads.leaderboard_download(selection)


def sheet_template(request: HttpRequest) -> HttpResponseBase:
    return downloads.template_download()


@club_view()
def embed(request: ClubRequest, club: Club) -> HttpResponse:
    selection = LeaderboardFilter(request.GET, club=club)
    if refusal := _bad_filter(request, selection):
        return refusal
    board, rows = leaderboard(selection), request.GET.get("rows", "")
    shown = board.rows[: int(rows[:3]) if rows.isdecimal() else EMBEDDED_ROWS]
    context = {"filter": selection, "board": board, "rows": shown}
    response: Any = render(request, "exchange/embed.html", context)
    response.xframe_options_exempt = club.is_public
    return response  # type: ignore[no-any-return]


def _bad_filter(request: HttpRequest, selection: LeaderboardFilter) -> HttpResponse | None:
    """There is no form here to show the fault in, and the wrong table would pass for right."""
    faults = [f"{name}: {' '.join(errors)}" for name, errors in selection.errors.items()]
    return error_response(request, 400, _("Not a filter"), " ".join(faults)) if faults else None


class ResultsFeed(Feed):
    feed_type = Atom1Feed

    def get_object(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        return request.access.club

    def title(self, club: Club) -> str:
        return _("Can’t Stop at %(club)s") % {"club": club}

    def link(self, club: Club) -> str:
        return club.get_absolute_url()

    def author_name(self, club: Club) -> str:
        return club.name

    def items(self, club: Club) -> list[Any]:
        """The plays logged last, whatever their dates."""
        history = Change.objects.filter(kind=Kind.PLAY, object_id=OuterRef("pk"))
        times = history.order_by("-number").values("at")
        plays = club.plays.filter(pk__in=_candidates(club)).annotate(
            changed=Subquery(times[:1]), logged=Subquery(times.filter(action__in=ARRIVALS)[:1])
        )
        newest = sorted(plays.with_seats(), key=attrgetter("logged", "moment"), reverse=True)
        return newest[:FEED_PLAYS]

    def item_title(self, item: Any) -> str:
        return str(item.headline)

    def item_description(self, item: Any) -> str:
        return escape(item.summary)  # a summary is HTML

    def item_guid(self, item: Play) -> str:
        return item.uuid.urn

    def item_pubdate(self, item: Any) -> datetime:
        """A play has only a day, whose noon may be yet to come when it is logged."""
        noon = datetime.combine(item.played_on, time(12), ZoneInfo(item.club.timezone))
        logged: datetime = item.logged
        return min(noon, logged)

    def item_updateddate(self, item: Any) -> Any:
        return item.changed


def _candidates(club: Club) -> set[int]:
    """The ends of two indexes. The log's alone may hold nothing but an undone import."""
    changes = club.changes.order_by("-number").values_list("object_id", "kind", "action")
    logged = [
        play
        for play, kind, action in changes[:FEED_CHANGES]
        if kind == Kind.PLAY and action in ARRIVALS
    ]
    latest = club.plays.newest_first().values_list("pk", flat=True)
    return {*logged[:FEED_PLAYS], *latest[:FEED_PLAYS]}


@club_view()
def feed(request: ClubRequest, club: Club) -> HttpResponse:
    response = ResultsFeed()(request)
    del response["Last-Modified"]  # blind to deletions and renamings, unlike the ETag
    return response
