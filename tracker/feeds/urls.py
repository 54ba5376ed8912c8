from django.urls import path

from tracker.feeds import atom, embed
from tracker.feeds.webhooks import urls as webhooks

club_patterns = [
    path("feed.atom", atom.feed, name="feed"),
    path("embed/", embed.embed, name="embed"),
    *webhooks.club_patterns,
]
