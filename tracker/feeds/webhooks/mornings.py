"""A chat's posts that the clock brings: the recap of a night, and a season's champion."""

from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import Max, Min
from django.utils import timezone

from tracker.clubs.models import Club
from tracker.feeds.webhooks.models import Webhook
from tracker.feeds.webhooks.services import chat_message
from tracker.feeds.webhooks.steps import Step
from tracker.feeds.webhooks.wording import season_line
from tracker.plays.models import Change, Kind
from tracker.rankings.filters import Selection
from tracker.rankings.statistics.champions import with_leaders
from tracker.rankings.statistics.nights import recap

MORNING = time(9)
QUIET = timedelta(minutes=15)
"""Someone who is copying the night's results from paper is waited for."""
DAY = timedelta(days=1)
STALE_RECAP = 3 * DAY
STALE_TITLE = 14 * DAY


def starting_now(club: Club) -> dict[str, Any]:
    """A webhook's values with which nothing from before now is posted."""
    day = _last_closed_day(club)
    return {
        "recapped_through": day if club.plays.filter(played_on=day).exists() else day - DAY,
        "crowned_through": day if club.seasons.filter(ends_on=day).exists() else day - DAY,
        "wake_at": _morning_after(club, day + DAY),
    }


def next_step(webhook: Webhook) -> Step:
    """The post that is due, or else when to look again."""
    club = webhook.club
    day = _last_closed_day(club)
    crowned = max(webhook.crowned_through or date.min, day - STALE_TITLE)
    recapped = max(webhook.recapped_through or date.min, day - STALE_RECAP)
    nights = club.rated_seats.filter(played_on__gt=recapped, played_on__lte=day)
    night = nights.aggregate(latest=Max("played_on"))["latest"]
    ended = club.seasons.filter(ends_on__gt=crowned, ends_on__lte=day)
    end = ended.aggregate(first=Min("ends_on"))["first"]
    if not night and not end:
        # A season that is added for earlier dates is history, and no news.
        passed = max(crowned, day - DAY)
        return Step(
            progress={"crowned_through": passed, "wake_at": _morning_after(club, day + DAY)}
        )
    if (touched := _last_touched(club, night or end)) and touched + QUIET > timezone.now():
        return Step(progress={"wake_at": touched + QUIET})
    return _recap(webhook, night) if night else _champions(webhook, end)


def _recap(webhook: Webhook, night: date) -> Step:
    told = recap(Selection(club=webhook.club), night)
    message = chat_message(webhook, "night.recap", told.text, told.path)
    return Step(message, {"recapped_through": night, "wake_at": timezone.now()})


def _champions(webhook: Webhook, end: date) -> Step:
    club, progress = webhook.club, {"crowned_through": end, "wake_at": timezone.now()}
    played = [
        season
        for season in club.seasons.filter(ends_on=end)
        if club.rated_seats.filter(played_on__range=(season.starts_on, end)).exists()
    ]
    if not played:
        return Step(progress=progress)
    text = "\n".join(map(season_line, with_leaders(club, played)))
    path = played[0].get_absolute_url()
    return Step(chat_message(webhook, "season.champion", text, path), progress)


def _last_touched(club: Club, day: date) -> datetime | None:
    plays = club.plays.filter(played_on=day).values("pk")
    changes = Change.objects.filter(kind=Kind.PLAY, object_id__in=plays)
    touched: datetime | None = changes.aggregate(last=Max("at"))["last"]
    return touched


def _last_closed_day(club: Club) -> date:
    """The latest day whose next morning has come."""
    yesterday = club.today() - DAY
    return yesterday if _morning_after(club, yesterday) <= timezone.now() else yesterday - DAY


def _morning_after(club: Club, day: date) -> datetime:
    return datetime.combine(day + DAY, MORNING, ZoneInfo(club.timezone))
