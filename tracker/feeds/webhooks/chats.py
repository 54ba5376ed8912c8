"""What a `discord` or `slack` webhook is sent: news, and never a correction or an import."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone, translation

from tracker.exchange.models import PlayKey
from tracker.feeds.webhooks import mornings, wording
from tracker.feeds.webhooks.models import Webhook
from tracker.feeds.webhooks.services import chat_message
from tracker.feeds.webhooks.steps import RESTORED, TEST, TOO_MANY, Step, last_change
from tracker.plays.models import Action, Change, Kind, Play
from tracker.rankings.rating.updating import is_behind

MOST_LINES = 30
"""More new plays than this, waiting at once, are only counted."""
RATING_WAIT = timedelta(seconds=0.5)


def next_step(webhook: Webhook) -> Step:
    club = webhook.club
    with translation.override(club.language):
        if webhook.test_asked_at:
            return Step(chat_message(webhook, TEST, wording.greeting_line(club)))
        if webhook.restored_at:
            message = chat_message(webhook, RESTORED, wording.restored_line(club))
            return Step(message, {"restored_at": None})
        if is_behind(club):
            return Step(progress={"busy_until": timezone.now() + RATING_WAIT})
        if (last := last_change(club)) > webhook.position:
            return _news(webhook, last)
        return mornings.next_step(webhook)


def _news(webhook: Webhook, last: int) -> Step:
    club, arrivals = webhook.club, _arrivals(webhook)
    # Any change may bring a morning's post: last night's plays, or a season that is cut short.
    progress = {"position": last, "wake_at": timezone.now()}
    waiting = list(arrivals.values_list("number", "object_id")[: MOST_LINES + 1])
    if not waiting:
        return Step(progress=progress)
    if len(waiting) > MOST_LINES:
        text = wording.many_plays_line(club, arrivals.count())
        return Step(chat_message(webhook, TOO_MANY, text, club.get_absolute_url()), progress)
    number, pk = waiting[0]
    text = wording.play_line(club.plays.with_seats().get(pk=pk))
    return Step(chat_message(webhook, "play.created", text), progress | {"position": number})


def _arrivals(webhook: Webhook) -> QuerySet[Change]:
    """The unsent changes that added a play which is still there, and came from no file."""
    return webhook.club.changes.filter(
        ~Exists(PlayKey.objects.filter(play=OuterRef("object_id"))),
        Exists(Play.objects.filter(pk=OuterRef("object_id"))),
        number__gt=webhook.position,
        kind=Kind.PLAY,
        action=Action.CREATED,
    ).order_by("number")
