"""What each release left on its users' disks must open in every later one.

Once a release is out, its folder here is never made again.
"""

import gzip
from pathlib import Path

import pytest
from django.conf import global_settings
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client
from rest_framework.test import APIClient

from tests.factories import PASSWORD
from tests.once.every_form import ACCOUNT
from tests.releases.sample import API, NOTES, TOKEN, UPLOAD
from tracker.clubs.models import Club, invitation_expiry
from tracker.practice.models import PracticeGame
from tracker.reviews.making import review_due_games

RELEASES = sorted(Path(__file__).parent.glob("[0-9]*"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


@pytest.fixture(autouse=True)
def _real_password_hashers(settings):
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS


def results(client, path):
    return client.get(API + path).json()["results"]


def is_first(release):
    return release.name == "1.0.0"


def check_tournament_and_friendly(client):
    (friendly,) = results(client, "/plays/?rated=false")
    assert [one["columns_claimed"] for one in friendly["players"]].count(3) == 1
    assert [one["play"] for one in results(client, "/live/?status=won")] == [friendly["id"]]
    (cup,) = results(client, "/tournaments/")
    assert (cup["name"], cup["rounds"]) == ("Cup", 2)
    (seated,) = results(client, f"/tournaments/{cup['id']}/rounds/")
    assert {one["name"] for one in seated["tables"][0]["players"]} == {"Ada", "Ben"}


def check_links_webhooks_and_practice(client, club):
    link = club.access_links.get()
    assert (link.label, link.access) == ("Class 7b", "log")
    webhook = club.webhooks.get()
    assert (webhook.url, webhook.deliveries.get().status) == ("https://site.invalid/hook", 500)
    assert PracticeGame.objects.get().is_won
    review_due_games()  # a later engine makes the review again
    game = club.live_games.get(status="won")
    assert len(client.get(f"{API}/live/{game.pk}/review/").json()["seats"]) == 2


def check_results(client, release):
    rows = results(client, "/leaderboard/")
    assert {row["name"]: (row["plays"], row["wins"]) for row in rows} == {
        "Ada": (6, 4),
        "Ben": (4, 2),
        "Cy": (4, 1),
    }
    plays = results(client, "/plays/?rated=true")[::-1]
    assert [(play["played_on"], play["players"][0]["name"]) for play in plays] == [
        ("2025-03-01", "Ada"),
        ("2025-03-02", "Ada"),
        ("2025-03-03", "Ben"),
        ("2025-03-04", "Ada"),
        ("2025-03-05", "Ada"),
        ("2025-03-06", "Cy"),
        ("2025-04-01", "Ben"),
    ]
    facts = ("name", "columns_claimed", "columns", "turn_order")
    assert [[tuple(map(seat.get, facts)) for seat in play["players"]] for play in plays[:3]] == [
        [("Ada", None, None, None), ("Ben", None, None, None)],
        [("Ada", 3, None, None), ("Cy", 1, None, None)],
        [("Ben", 3, [6, 7, 8], 2), ("Ada", 2, [2, 12], 1), ("Visitor", 0, [], 3)],
    ]
    assert (plays[2]["location"], plays[2]["notes"]) == ("The hut", NOTES)
    assert all(play["rated"] for play in plays)
    trophies = results(client, f"/players/{plays[2]['players'][0]['player']}/trophies/")
    assert {(one["trophy"], one["play"]) for one in trophies} == {
        (trophy, plays[2]["id"]) for trophy in ("first-summit", "middle-way", "ridge-walk")
    }
    (season,) = results(client, "/seasons/")
    assert (season["name"], season["ends_on"]) == ("Spring", "2025-03-31")
    (game,) = results(client, "/live/?status=playing")
    assert (game["phase"], game["climbers"]) == ("roll_or_stop", {"7": 2})
    if is_first(release):
        assert (results(client, "/plays/")[::-1], results(client, "/live/")) == (plays, [game])
    else:
        check_tournament_and_friendly(client)
    call_command("rebuild_rankings", "--check")


def check_installation(release):
    client = APIClient(headers={"Authorization": f"Bearer {TOKEN}"})
    check_results(client, release)
    assert User.objects.get(username="olive").check_password(PASSWORD)
    assert User.objects.get(username="max").has_perm("plays.change_play")
    club = Club.objects.get()
    assert (club.timezone, bytes(club.uploads.get().content)) == ("Europe/Lisbon", UPLOAD)
    if not is_first(release):
        check_links_webhooks_and_practice(client, club)
    club.invitations.update(expires_at=invitation_expiry())
    invitation = club.invitations.get()
    assert (invitation.created_at is None) == is_first(release)
    assert Client().post(invitation.get_absolute_url(), ACCOUNT).status_code == 302
    assert club.memberships.get(user__username="nina").role == "member"
    assert {one["action"] for one in results(client, "/plays/4/history/")} == {"created", "updated"}
    assert club.players(manager="with_removed").get(name="Adda").merged_into.name == "Ada"
    assert client.post(f"{API}/plays/5/restore/").json()["players"][0]["name"] == "Cy"
    assert client.post(f"{API}/imports/1/undo/").json()["added"] == 2
    seats = [{"name": "Ada", "winner": True}, {"name": "Dee"}]
    later = [9] if is_first(release) else [9, 10]
    assert client.post(f"{API}/plays/", {"players": seats}).json()["id"] == later[-1]
    assert sorted(club.plays.values_list("pk", flat=True)) == [1, 2, 3, 4, 5, 6, *later]


@each_release
def test_its_backup_restores(release, transactional_db):
    call_command("restore", release / "backup.topout")
    check_installation(release)


@each_release
def test_its_database_opens(release, installation, transactional_db):
    installation.data.mkdir()
    content = gzip.decompress((release / "topout.sqlite3.gz").read_bytes())
    (installation.data / "topout.sqlite3").write_bytes(content)
    installation.run("rebuild_rankings", "--check")
    installation.run("backup", "upgraded.topout")
    call_command("restore", installation.folder / "upgraded.topout")
    check_installation(release)


@each_release
def test_its_export_imports(release, api):
    call_command("import_plays", release / "export.json", "--club", "crag")
    check_results(api, release)
