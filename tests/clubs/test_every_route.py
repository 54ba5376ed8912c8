"""Every route, with every role. A route that is missing from the table fails."""

from datetime import UTC, datetime, time

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from tests.clubs.holders import expire, holding, holding_slip
from tests.factories import DAY, api_as, log, make_club, make_season, make_user, player, start_live
from tests.feeds.webhooks.stopped import stopped_webhook
from tests.practice.table import start as start_practice
from tests.tournaments.running import first_table
from tracker.clubs.access_links import issue_link, issue_table_links, revoke
from tracker.clubs.tokens import issue_token
from tracker.plays import players

# Who may use a route: anyone; any account; whoever sees the club; the holder of a link to log, even
# for one table; of a link to log in the whole club; its members; its owners.
ANYONE, ACCOUNT, READER, ANY_TABLE, LOGGER, MEMBER, OWNER, NOBODY = range(8)

ROUTES = {
    "home": {"GET": ANYONE},
    "rules": {"GET": ANYONE},
    "language": {"POST": ANYONE},
    "print": {"GET": ANYONE},
    "score-sheet": {"GET": ANYONE},
    "api-odds": {"GET": ANYONE},
    "ratings": {"GET": ANYONE},
    "favicon": {"GET": ANYONE},
    "health": {"GET": ANYONE},
    "manifest": {"GET": ANYONE},
    "service-worker": {"GET": ANYONE},
    "offline": {"GET": ANYONE},
    "offline-inventory": {"GET": ANYONE},
    "schema": {"GET": ANYONE},
    "api-docs": {"GET": ANYONE},
    "login": {"GET": ANYONE},
    "logout": {"GET": ANYONE},
    "set-password": {"GET": ANYONE},
    "join": {"GET": ANYONE},
    "open-link": {"GET": NOBODY},  # with a key that is no link's
    "setup": {"GET": NOBODY, "POST": NOBODY},
    "sign-up": {"GET": NOBODY, "POST": NOBODY},
    "revoke-token": {"POST": NOBODY},
    "account": {"GET": ACCOUNT, "POST": ACCOUNT},
    "change-password": {"GET": ACCOUNT, "POST": ACCOUNT},
    "new-club": {"GET": ACCOUNT, "POST": ACCOUNT},
    "practice": {"GET": ACCOUNT, "POST": ACCOUNT},
    "practice-game": {"GET": NOBODY},  # but the account whose game it is
    "practice-scene": {"GET": NOBODY},
    "practice-tap": {"POST": NOBODY},
    "practice-coach": {"POST": NOBODY},
    "practice-review": {"GET": NOBODY},
    "practice-delete": {"GET": NOBODY, "POST": NOBODY},
    "club-settings": {"GET": OWNER, "POST": OWNER},
    "delete-club": {"GET": OWNER, "POST": OWNER},
    "invite": {"POST": OWNER},
    "revoke-invitation": {"POST": OWNER},
    "change-role": {"POST": OWNER},
    "remove-member": {"POST": OWNER},
    "reinvite-member": {"POST": OWNER},
    "links": {"GET": OWNER, "POST": OWNER},
    "link": {"GET": OWNER, "POST": OWNER},
    "slips-of-a-day": {"GET": OWNER, "POST": OWNER},
    "api-link-list": {"GET": OWNER, "POST": OWNER},
    "api-link-detail": {"GET": OWNER, "DELETE": OWNER},
    "api-link-activity": {"GET": OWNER},
    "api-link-withdraw": {"POST": OWNER},
    "paste-class-list": {"GET": MEMBER, "POST": MEMBER},
    "which-player": {"GET": MEMBER},
    "leaderboard": {"GET": READER},
    "head-to-head": {"GET": READER},
    "columns": {"GET": READER},
    "records": {"GET": READER},
    "api-records": {"GET": READER},
    "api-player-trophies": {"GET": READER},
    "night": {"GET": READER},
    "seasons": {"GET": READER, "POST": OWNER},
    "edit-season": {"GET": OWNER, "POST": OWNER},
    "delete-season": {"POST": OWNER},
    "plays": {"GET": READER},
    "play": {"GET": READER},
    "deleted-plays": {"GET": MEMBER},
    "log-play": {"GET": LOGGER, "POST": LOGGER},
    "preview-places": {"POST": ANY_TABLE},
    "edit-play": {"GET": MEMBER, "POST": MEMBER},
    "delete-play": {"POST": MEMBER},
    "restore-play": {"POST": MEMBER},
    "move-play": {"POST": MEMBER},
    "players": {"GET": READER, "POST": MEMBER},
    "player": {"GET": READER},
    "edit-player": {"GET": MEMBER, "POST": MEMBER},
    "claim-player": {"POST": MEMBER},
    "unclaim-player": {"POST": MEMBER},
    "merge-player": {"POST": OWNER},
    "anonymise-player": {"GET": OWNER, "POST": OWNER},
    "delete-player": {"POST": OWNER},
    "live": {"GET": READER, "POST": LOGGER},
    "live-game": {"GET": READER},
    "live-scene": {"GET": READER},
    "live-tap": {"POST": LOGGER},
    "live-display": {"POST": LOGGER},
    "live-finish": {"GET": LOGGER, "POST": LOGGER},
    "live-seats": {"POST": LOGGER},
    "live-abandon": {"GET": LOGGER, "POST": LOGGER},
    "api-live-list": {"GET": READER, "POST": MEMBER},
    "api-live-detail": {"GET": READER, "DELETE": MEMBER},
    "api-live-review": {"GET": READER},
    "api-analysis": {"POST": ACCOUNT},
    "api-live-events": {"GET": READER, "POST": MEMBER},
    "tournaments": {"GET": READER},
    "tournament": {"GET": READER},
    "tournament-tv": {"GET": READER},
    "tournament-table": {"GET": READER},
    "table-result": {"GET": LOGGER, "POST": LOGGER},
    "table-live": {"POST": LOGGER},
    "table-accept": {"POST": LOGGER},
    "table-unseat": {"POST": OWNER},
    "new-tournament": {"GET": OWNER, "POST": OWNER},
    "edit-tournament": {"GET": OWNER, "POST": OWNER},
    "delete-tournament": {"GET": OWNER, "POST": OWNER},
    "tournament-entrants": {"GET": OWNER, "POST": OWNER},
    "tournament-attendance": {"POST": OWNER},
    "tournament-seat": {"POST": OWNER},
    "tournament-take-back": {"POST": OWNER},
    "tournament-swap": {"GET": OWNER, "POST": OWNER},
    "tournament-dismiss": {"POST": OWNER},
    "tournament-slips": {"GET": OWNER, "POST": OWNER},
    "api-tournament-list": {"GET": READER, "POST": OWNER},
    "api-tournament-detail": {"GET": READER, "PATCH": OWNER, "DELETE": OWNER},
    "api-tournament-standings": {"GET": READER},
    "api-tournament-rounds": {"GET": READER, "POST": OWNER},
    "api-tournament-round": {"GET": READER, "DELETE": OWNER},
    "api-tournament-enter": {"POST": OWNER},
    "api-tournament-absent": {"POST": OWNER},
    "api-tournament-withdraw": {"POST": OWNER},
    "api-tournament-swap": {"POST": OWNER},
    "api-tournament-unseat": {"POST": OWNER},
    "api-tournament-dismiss": {"POST": OWNER},
    "sheet-template": {"GET": ANYONE},
    "files": {"GET": MEMBER, "POST": OWNER},
    "preview-upload": {"GET": OWNER, "POST": OWNER},
    "undo-import": {"POST": OWNER},
    "export": {"GET": MEMBER},
    "leaderboard-csv": {"GET": READER},
    "feed": {"GET": READER},
    "embed": {"GET": READER},
    "leaderboard-picture": {"GET": READER},
    "share-leaderboard": {"GET": READER},
    "night-picture": {"GET": READER},
    "share-night": {"GET": READER},
    "player-picture": {"GET": READER},
    "share-player": {"GET": READER},
    "webhooks": {"GET": OWNER, "POST": OWNER},
    "webhook": {"GET": OWNER},
    "test-webhook": {"POST": OWNER},
    "resume-webhook": {"POST": OWNER},
    "remove-webhook": {"POST": OWNER},
    "api-webhook-list": {"GET": OWNER, "POST": OWNER},
    "api-webhook-detail": {"GET": OWNER, "DELETE": OWNER},
    "api-webhook-deliveries": {"GET": OWNER},
    "api-webhook-test": {"POST": OWNER},
    "api-webhook-resume": {"POST": OWNER},
    "api-changes": {"GET": READER},
    "api-export": {"GET": MEMBER},
    "api-imports": {"GET": MEMBER, "POST": OWNER},
    "api-undo-import": {"POST": OWNER},
    "api-variant-list": {"GET": ANYONE},
    "api-variant-detail": {"GET": ANYONE},
    "api-clubs": {"GET": ANYONE, "POST": ACCOUNT},
    "api-club": {"GET": READER, "PUT": OWNER, "PATCH": OWNER},
    "api-leaderboard": {"GET": READER},
    "api-head-to-head": {"GET": READER},
    "api-columns": {"GET": READER},
    "api-night": {"GET": READER},
    "api-nights": {"GET": READER},
    "api-ratings": {"GET": READER},
    "api-season-list": {"GET": READER, "POST": OWNER},
    "api-season-detail": {"GET": READER, "PUT": OWNER, "PATCH": OWNER, "DELETE": OWNER},
    "api-player-stats": {"GET": READER},
    "api-player-ratings": {"GET": READER},
    "api-player-list": {"GET": READER, "POST": MEMBER},
    "api-player-detail": {"GET": READER, "PUT": MEMBER, "PATCH": MEMBER, "DELETE": OWNER},
    "api-player-merge": {"POST": OWNER},
    "api-player-anonymise": {"POST": OWNER},
    "api-play-list": {"GET": READER, "POST": MEMBER},
    "api-play-detail": {"GET": READER, "PUT": MEMBER, "PATCH": MEMBER, "DELETE": MEMBER},
    "api-play-history": {"GET": MEMBER},
    "api-play-restore": {"POST": MEMBER},
    "api-play-move": {"POST": MEMBER},
}
ROLES = {
    "stranger": ANYONE,
    "member of another club": ACCOUNT,
    "token for another club": ACCOUNT,
    "read-only token": OWNER,
    "member": MEMBER,
    "owner": OWNER,
}
LINK_ROLES = {
    "link to view": READER,
    "link to log": LOGGER,
    "link for another table": ANY_TABLE,
    "expired and revoked links": ANYONE,
}
CASES = [
    *((role, False) for role in ROLES),
    *(
        # Those with a role in the club have it whether or not the club is public.
        pytest.param(role, True, marks=pytest.mark.thorough if standing > ACCOUNT else ())
        for role, standing in ROLES.items()
    ),
    *((role, False) for role in LINK_ROLES),
    ("expired and revoked links", True),
]
PRIVATE_WORDS = ["Attic", "Hush", "olive", "linked-account"]


def routes(patterns=None, parameters=()):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        names = (*parameters, *pattern.pattern.converters)
        if not isinstance(pattern, URLResolver):
            yield pattern.name, names
        elif pattern.app_name != "admin":
            yield from routes(pattern.url_patterns, names)


def furnish(club, owner):
    """One of everything, keyed by the word in a route's name that asks for it."""
    play = log(club, Ada=[6, 7, 8], Ben=1, location="Attic", notes="Hush", by=owner)
    linked = make_user("linked-account", club)
    players.update_player(player(club, "Ben"), owner, account=linked)
    issue_token(linked)
    issue_table_links(club, owner, {1: "Hush"})
    club.access_links.update(created_at=datetime.combine(DAY, time(12), UTC))
    table = first_table(club, ["Ada", "Ben"]).table
    return {
        "tournament": table.tournament_id,
        "table": table.pk,
        "variant": "standard",
        "token": linked.tokens.get().pk,
        "invitation": club.invitations.create().pk,
        "link": issue_link(club, owner, "log", "Hush").link.pk,
        "member": linked.memberships.get().pk,
        "role": linked.memberships.get().pk,
        "player": player(club, "Ada").pk,
        "play": play.pk,
        "live": start_live(club).pk,
        "practice": start_practice(linked).pk,
        "upload": club.uploads.create(file_name="Hush.csv", content=b"").pk,
        "import": club.imports.create(file_name="Hush.csv", made={"players": []}).pk,
        "season": make_season(club).pk,
        "webhook": stopped_webhook(club, "https://site.invalid/Hush").pk,
    }


def address(name, parameters, club, things):
    words = name.replace("tournament-table", "table").split("-")
    values = {
        "club": club.slug,
        "key": things["key"],
        "pk": next((things[word] for word in words if word in things), None),
        "day": DAY,
        "number": 1,
        "format": "json",
        "uidb64": "x",
        "token": "x",
    }
    return reverse(name, kwargs={parameter: values[parameter] for parameter in parameters})


def holder_for(role, club):
    if role == "link for another table":
        return holding_slip(club, table=10**6)
    client = holding(club, "view" if role == "link to view" else "log")
    if role == "expired and revoked links":
        expire(client.link)
        revoke(holding(club, "log", client).link)
    return client


def client_for(role, club, owner):
    if role in LINK_ROLES:
        return holder_for(role, club)
    if role == "read-only token":
        return api_as(owner, read_only=True)
    if role == "token for another club":
        return api_as(owner, club=make_club("other", owner))
    client = Client()
    if role == "member of another club":
        client.force_login(make_user("visitor", make_club("other")))
    elif role != "stranger":
        client.force_login(owner if role == "owner" else make_user("max", club))
    return client


def is_allowed(role, name, method, club):
    standing = (ROLES | LINK_ROLES)[role]
    if role in LINK_ROLES and ROUTES[name][method] == ACCOUNT:
        return False
    if "token" in role and not name.startswith("api-"):
        standing = ANYONE  # pages ignore tokens
    if "token" in role and method != "GET" and name not in ("api-analysis", "language"):
        return False
    needed = ROUTES[name][method]
    return standing >= (ANYONE if needed == READER and club.is_public else needed)


def test_the_table_knows_every_route():
    assert {name for name, _parameters in routes()} == set(ROUTES)


@pytest.mark.parametrize(("role", "public"), CASES)
@pytest.mark.either_database
@pytest.mark.slow
def test_every_route_with_every_role(club, owner, role, public):
    club.is_public = public
    club.save()
    things = furnish(club, owner) | {"key": club.invitations.get().key}
    client = client_for(role, club, owner)
    outsider = not is_allowed(role, "api-play-history", "GET", club)
    for name, parameters in routes():
        for method in ROUTES[name]:
            with transaction.atomic():
                reply = client.generic(method, address(name, parameters, club, things))
                text = reply.getvalue().decode(errors="replace")
                transaction.set_rollback(True)
            case = f"{method} {name}: {reply.status_code}"
            refused = reply.status_code in (401, 403, 404) or "/login/" in reply.get("Location", "")
            assert refused != is_allowed(role, name, method, club), case
            if outsider:
                assert not [word for word in PRIVATE_WORDS if word in text], case
            if not is_allowed(role, "api-leaderboard", "GET", club) and "club" in parameters:
                assert reply.status_code == 404, case
    assert client.get("/admin/plays/play/").url.startswith("/admin/login/")


def test_nothing_of_one_club_is_reached_through_another(club, owner, web):
    things = furnish(make_club("other", owner), owner) | {"key": ""}
    for name, parameters in routes():
        if {"club", "pk"} <= set(parameters):
            for method in ROUTES[name]:
                url = address(name, parameters, club, things)
                assert web.generic(method, url).status_code in (400, 404), f"{method} {name}"
