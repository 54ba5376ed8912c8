"""Every page in the pseudo-language, found by following links through a furnished installation."""

import re
from collections import Counter
from urllib.parse import urljoin, urlsplit

import pytest
from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.test import Client
from django.urls import resolve

from tests.clubs import test_every_route as every_route
from tests.factories import log, make_club, player
from tests.languages.pseudo import Page, bracketed, outside_brackets
from tests.releases import sample
from tracker.clubs.zones import cities, time_zones
from tracker.plays.drafts import PlayDraft, SeatDraft
from tracker.plays.players import anonymise_player
from tracker.plays.recording import record_play
from tracker.site.demo import create_demo

pytestmark = [pytest.mark.slow, pytest.mark.either_database]

EVERY_ONE_OF = {"play": 6, "player": 2, "live-game": 3, "night": 3}
THE_SAME_EVERYWHERE = """
    Topout Can Stop API CSV JSON XML PDF UTC BG Stats BoardGameGeek Discord Slack Django ID UUID
    MB ms http https testserver bgsplay
"""
STORED_OR_DJANGOS = {
    *("standard", "jumping", "forced", "move", "four", "five", "columns"),  # variants' slugs
    *("type", "roll", "dice", "stop", "play", "created"),  # events
    *("True", "False", "Group", "group", "User", "permissions", "groups", "object"),
    *("relationship", "relationships", "Search", "Once"),
}
# What people typed, as opposed to what Topout stores in words of its own.
TYPED = {"name", "label", "username", "notes", "location", "slug", "file_name", "url", "host"}
WORD = re.compile(r"[^\W\d_]{2,}")
GUEST = re.compile(r"\bGuest\b")
DECIMAL_POINT = re.compile(r"(?<![\d.])\d+\.\d{1,2}(?![\d.])")


def furnish():
    sample.fill()
    owner = User.objects.get(username="olive")
    User.objects.filter(pk=owner.pk).update(is_staff=True, is_superuser=True)
    club = make_club("ledge", owner)
    things = every_route.furnish(club, owner) | {"key": club.invitations.last().key}
    log(club, "Ada", "Gone")
    record_play(club, PlayDraft([SeatDraft(guest=True, winner=True), SeatDraft("Gone")]), owner)
    anonymise_player(player(club, "Gone"), owner)
    create_demo()
    routed = [
        every_route.address(name, parameters, club, things)
        for name, parameters in every_route.routes()
        if "GET" in every_route.ROUTES[name] and not name.startswith("api-")
    ]
    return owner, ["/c/crag/plays/", "/c/ledge/plays/", "/c/demo/", "/admin/", *routed]


def crawl(client, starts):
    """A few pages of each kind from each club, in English."""
    waiting, seen, visits = list(starts), set(starts), Counter()
    for address in waiting:
        match = resolve(urlsplit(address).path)
        visits[kind := (match.view_name, match.kwargs.get("club"))] += 1
        if visits[kind] > EVERY_ONE_OF.get(match.view_name, 1):
            continue
        reply = client.get(address)
        if reply.streaming or "html" not in reply["Content-Type"] or not reply.content:
            continue
        yield address, (page := Page(reply.text))
        for link in (urljoin(address, one).partition("#")[0] for one in page.links):
            if re.match(r"/(?!api/|static/)", link) and link not in seen:
                seen.add(link)
                waiting.append(link)


def words_needing_no_translation():
    texts = [THE_SAME_EVERYWHERE, *(name for _code, name in settings.LANGUAGES)]
    texts += [*time_zones(), *cities().values()]
    for model in apps.get_models():
        if model._meta.label != "plays.Variant":
            for field in model._meta.fields:
                if field.name in TYPED and isinstance(field, models.CharField | models.TextField):
                    texts += model._base_manager.values_list(field.name, flat=True)
    return set(WORD.findall(" ".join(filter(None, texts))))


def test_no_page_has_unmarked_text_or_a_comma_in_a_figure_for_machines(db):
    owner, starts = furnish()
    client, faults = Client(), []
    client.force_login(owner)
    english = dict(crawl(client, starts))
    known = words_needing_no_translation()
    with bracketed():
        for address, original in english.items():
            if resolve(urlsplit(address).path).url_name == "auth_user_password_change":
                continue  # all Django's, and partly missing from its German
            page = Page(client.get(address, headers={"Accept-Language": "de"}).text)
            unmarked = set(WORD.findall(outside_brackets(page.prose))) - known
            if address.startswith("/admin/"):  # which shows what is stored
                unmarked -= STORED_OR_DJANGOS
            else:
                unmarked |= set(GUEST.findall(page.prose))
            if unmarked:
                faults.append(f"{address} says {' '.join(sorted(unmarked))}")
            if points := DECIMAL_POINT.findall(page.prose):
                faults.append(f"{address} has a decimal point in {points[0]}")
            if changed := set(page.figures) - set(original.figures):
                faults.append(f"{address} has {min(changed)}")
    assert len(english) > 100
    assert not faults, "\n".join(faults)


def test_no_template_fixes_the_order_of_a_date():
    folder = settings.TEMPLATES[0]["DIRS"][0]
    fixed = re.compile(r'\|date:"[^"_]*[jd] [^"]*"')
    assert [str(one) for one in folder.rglob("*.html") if fixed.search(one.read_text())] == []
