"""A club's latest plays as an Atom feed."""

from datetime import datetime, time
from operator import attrgetter
from typing import Any
from zoneinfo import ZoneInfo

from django.contrib.syndication.views import Feed
from django.db.models import OuterRef, Subquery
from django.http import HttpResponse
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import escape
from django.utils.translation import gettext as _

from tracker.clubs.access import ClubRequest, club_view
from tracker.clubs.models import Club
from tracker.plays.models import Action, Change, Kind, Play

FEED_PLAYS = 50
FEED_CHANGES = 500
ARRIVALS = (Action.CREATED, Action.RESTORED)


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
        """Noon on the play's day, or the time that it was logged if that was earlier."""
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
