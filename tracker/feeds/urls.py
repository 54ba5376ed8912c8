from django.urls import path

from tracker.feeds import atom, embed

club_patterns = [
    path("feed.atom", atom.feed, name="feed"),
    path("embed/", embed.embed, name="embed"),
]
