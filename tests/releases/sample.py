"""A small invented installation with one of everything. Its password and token are no secret."""

from datetime import date
from io import BytesIO
from unittest import mock

from django.contrib.auth.models import Group, Permission

from tests.factories import api_as, make_club, make_season, make_user
from tests.feeds.webhooks.stopped import stopped_webhook
from tests.practice.table import won_game
from tests.reviews.games import play_live
from tracker.clubs.access_links import issue_link
from tracker.clubs.tokens import PREFIX, issue_token
from tracker.exchange.importing.report import Choices
from tracker.exchange.importing.running import import_file
from tracker.exchange.reading import Source
from tracker.reviews.making import review_due_games

TOKEN = PREFIX + "sample"
API = "/api/v1/clubs/crag"
NOTES = 'Zoë said "again" 🎲\n\ta back\\slash, and 100%'
UPLOAD = bytes(range(256))
SHEET = b"Date,Winner,Players\n2025-03-06,Cy,Cy & Ada\n2025-04-01,Ben,Ben & Cy\n"


def fill():
    owner = make_user("olive")
    club = make_club("crag", owner, timezone="Europe/Lisbon")
    with mock.patch("secrets.token_urlsafe", return_value=TOKEN.removeprefix(PREFIX)):
        issue_token(owner, label="Scoreboard")
    group = Group.objects.create(name="Scorers")
    group.permissions.add(Permission.objects.get(codename="change_play"))
    make_user("max", club).groups.add(group)
    club.invitations.create()
    issue_link(club, owner, "log", "Class 7b")
    club.uploads.create(file_name="waiting.bin", content=UPLOAD)
    make_season(club)
    won_game(owner)
    client = api_as(owner)

    def send(method, path, body=None):
        reply = getattr(client, method)(API + path, body, format="json")
        assert reply.status_code < 300, reply.content
        return reply.data

    def log(day, *seats, **fields):
        body = {"played_on": date(2025, 3, day), "players": seats, **fields}
        return send("post", "/plays/", body)

    log(1, {"name": "Ada", "winner": True}, {"name": "Ben"})
    log(2, {"name": "Ada", "columns_claimed": 3}, {"name": "Cy", "columns_claimed": 1})
    log(
        3,
        {"name": "Ben", "columns": [6, 7, 8], "turn_order": 2},
        {"name": "Ada", "columns": [2, 12], "turn_order": 1},
        {"name": "Visitor", "guest": True, "columns": [], "turn_order": 3},
        location="The hut",
        notes=NOTES,
    )
    mistaken = log(4, {"name": "Cy", "winner": True}, {"name": "Ada"})
    corrected = [{"name": "Ada", "winner": True}, {"name": "Cy"}]
    send("patch", f"/plays/{mistaken['id']}/", {"players": corrected})
    unwanted = log(4, {"name": "Cy", "winner": True}, {"name": "Ben"})
    send("delete", f"/plays/{unwanted['id']}/")
    misspelt = log(5, {"name": "Adda", "winner": True}, {"name": "Ben"})["players"][0]["player"]
    send("post", f"/players/{misspelt}/merge/", {"into": club.players.get(name="Ada").pk})
    import_file(club, Source(BytesIO(SHEET)), Choices(), owner, "spring.csv")
    cup = send("post", "/tournaments/", {"name": "Cup", "rounds": 2, "entrants": ["Ada", "Ben"]})
    send("post", f"/tournaments/{cup['id']}/rounds/")
    game = send("post", "/live/", {"players": ["Ada", "Ben"]})["id"]
    events = [{"type": "roll", "dice": [5, 3, 4, 2]}, {"type": "move", "columns": [7, 7]}]
    for version, event in enumerate(events, start=1):
        send("post", f"/live/{game}/events/", {"version": version, **event})
    play_live(club, rated=False)
    review_due_games()
    stopped_webhook(club)
