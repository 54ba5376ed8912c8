from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone
from rest_framework.test import APIClient

from tests.factories import PASSWORD
from tracker.clubs import links
from tracker.clubs.models import Club, Token

NEW_PASSWORD = "a fresh rope entirely"


def account(username):
    return {"username": username, "password1": PASSWORD, "password2": PASSWORD}


def test_the_setup_link_makes_one_administrator(client, db):
    link = links.setup_path()
    assert client.get(link[:-2] + "!/").status_code == 404
    client.post(link, account("first"))
    assert Client().post(link, account("second")).status_code == 404
    assert User.objects.get().is_superuser


def test_an_invitation_lets_people_in_until_it_is_revoked_or_expires(club, web, client):
    web.post("/c/crag/invitations/")
    revoked, expired = club.invitations.get(), club.invitations.create(expires_at=timezone.now())
    assert client.post(revoked.get_absolute_url(), account("ada")).url == "/c/crag/"
    assert client.get("/c/crag/").status_code == 200
    web.post(f"/c/crag/invitations/{revoked.pk}/revoke/")
    for invitation in (revoked, expired):
        assert Client().post(invitation.get_absolute_url(), account("ben")).status_code == 404


def test_sign_up_is_closed_unless_turned_on(client, db, settings):
    assert client.post("/signup/", account("ada")).status_code == 404
    settings.OPEN_SIGNUP = True
    client.post("/signup/", account("ada"))
    assert not User.objects.get(username="ada").is_staff


def test_a_password_link_works_once(owner, client):
    link = links.password_path(owner)
    client.post(
        client.get(link).url, dict.fromkeys(["new_password1", "new_password2"], NEW_PASSWORD)
    )
    assert Client().login(username="olive", password=NEW_PASSWORD)
    assert "has been used" in Client().get(link, follow=True).text


def test_changing_the_password(web):
    new = dict.fromkeys(["new_password1", "new_password2"], NEW_PASSWORD)
    web.post("/account/password/", {"old_password": PASSWORD, **new})
    assert Client().login(username="olive", password=NEW_PASSWORD)


def test_a_token_is_shown_once_stored_hashed_and_revocable(web):
    secret = web.post("/account/", {"label": "Site"}).context["secret"]
    program = APIClient(headers={"Authorization": f"Bearer {secret}"})
    assert secret not in web.get("/account/").text + str(list(Token.objects.values()))
    assert program.get("/api/v1/clubs/crag/").status_code == 200
    web.post(f"/account/tokens/{Token.objects.get().pk}/revoke/")
    assert program.get("/api/v1/clubs/crag/").status_code == 401


def test_a_club_keeps_an_owner(club, web, member):
    own, other = club.memberships.order_by("id")
    assert "needs an owner" in web.post(f"/c/crag/members/{own.pk}/remove/", follow=True).text
    web.post(f"/c/crag/members/{other.pk}/role/", {"role": "owner"})
    web.post(f"/c/crag/members/{own.pk}/remove/")
    assert web.get("/c/crag/").status_code == 404


def test_a_new_club_is_private_and_gets_a_free_address(web):
    assert web.post("/clubs/new/", {"name": "Crag", "timezone": "UTC"}).url == "/c/crag-2/"
    assert web.post("/clubs/new/", {"name": "山", "timezone": "UTC"}).url == "/c/shan/"
    assert not Club.objects.filter(is_public=True).exists()


def test_deleting_a_club_asks_for_its_name(web):
    web.post("/c/crag/delete/", {"name": "Other"})
    assert Club.objects.exists()
    web.post("/c/crag/delete/", {"name": "Crag"})
    assert not Club.objects.exists()
