"""The Atom feed, as a real feed reader takes it."""

import feedparser
import pytest

from tests.factories import draft, log
from tracker.plays import recording

pytestmark = pytest.mark.either_database


def read(client):
    reply = client.get("/c/crag/feed.atom")
    headers = {name.lower(): value for name, value in reply.items()}
    feed = feedparser.parse(reply.content, response_headers=headers)
    assert (feed.bozo, feed.version, feed.encoding) == (False, "atom10", "utf-8")
    return feed


def test_a_reader_gets_all_that_atom_requires_even_with_no_plays(public_club, client):
    feed = read(client)
    assert (feed.feed.title, feed.feed.author, feed.entries) == ("Can’t Stop at Crag", "Crag", [])
    assert feed.feed.id == feed.feed.link == "http://testserver/c/crag/"
    assert feed.feed.updated_parsed
    assert [link.href for link in feed.feed.links if link.rel == "self"] == [
        "http://testserver/c/crag/feed.atom"
    ]


def test_a_reader_shows_names_as_they_were_typed(public_club, client):
    play = log(public_club, "<i>Їжак</i> & Co", "]]> &amp;")
    (entry,) = read(client).entries
    assert (entry.title, entry.title_detail.type) == (play.headline, "text/plain")
    assert entry.summary_detail.type == "text/html"
    assert "1. &lt;i&gt;Їжак&lt;/i&gt; &amp; Co, 2. ]]&gt; &amp;amp;" in entry.summary
    assert entry.link == f"http://testserver{play.get_absolute_url()}"
    assert entry.published_parsed[:4] == (2025, 3, 14, 12)


def test_a_reader_takes_a_correction_for_an_update_and_not_for_news(public_club, client):
    play = log(public_club, "Ada", "Ben")
    (before,) = read(client).entries
    recording.correct_play(play, draft("Ben", "Ada"), None)
    (after,) = read(client).entries
    assert (after.id, after.title) == (before.id, "Ben beat Ada")
    assert after.updated > before.updated
