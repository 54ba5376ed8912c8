"""Browsers that hold access links."""

from datetime import timedelta

from django.test import Client
from django.utils import timezone

from tracker.clubs.access_links import issue_link, issue_table_links
from tracker.web import keyring


def holding(club, access="log", client=None, label=""):
    """A browser that has opened a new link of the club's, which is its `link`."""
    return opening(issue_link(club, None, access, label), client)


def holding_slip(club, table, client=None):
    """The same for a table's link. The table need not exist."""
    issued, client = (
        issue_table_links(club, None, {table: f"Table {table}"})[table],
        client or Client(),
    )
    held = client.cookies[keyring.COOKIE].value if keyring.COOKIE in client.cookies else None
    client.cookies[keyring.COOKIE] = f"{held or keyring.new_key()}.{issued.path.split('/')[-2]}"
    client.link = issued.link
    return client


def opening(issued, client=None):
    client = client or Client()
    assert client.get(issued.path).status_code == 302
    client.link = issued.link
    return client


def expire(link):
    link.expires_at = timezone.now() - timedelta(seconds=1)
    link.save()
