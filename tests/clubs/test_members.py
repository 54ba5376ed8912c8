"""Invitations, removal, and saying which player you are."""

from functools import partial

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client

from tests.factories import PASSWORD, at_once, log, make_club, make_user, player
from tests.once.browsing import Browser, form_on, forms_on, stored
from tracker.clubs import invitations, membership
from tracker.plays import players

SETTINGS = "/c/crag/settings/"


def join_as(username, invitation):
    account = {"username": username, "password1": PASSWORD, "password2": PASSWORD}
    return Client().post(invitation.get_absolute_url(), account)


def roles(club):
    return dict(club.memberships.values_list("user__username", "role"))


def offered(page):
    return {route for form in forms_on(page) for route in form.addresses}


@pytest.fixture
def ada(club, member):
    log(club, "Ada", "Ben")
    return players.update_player(player(club, "Ada"), None, account=member)


@pytest.fixture
def one_use(web, club, member, ada):
    web.post(f"/c/crag/members/{member.memberships.get().pk}/invite/")
    return club.invitations.get()


def test_a_removed_member_needs_a_new_invitation(web, club, owner, member, ada, client):
    old, elsewhere = invitations.invite(club, owner), make_club("other").invitations.create()
    assert "ends all the club’s invitation links" in web.get(SETTINGS).text
    page = web.post(f"/c/crag/members/{member.memberships.get().pk}/remove/", follow=True)
    assert "invitation links have ended" in page.text
    client.force_login(member)
    assert client.post(old.get_absolute_url()).status_code == 404
    assert join_as("max2", old).status_code == 404
    assert (roles(club), player(club, "Ada").user) == ({"olive": "owner"}, None)
    assert invitations.find(elsewhere.key)
    client.post(invitations.invite(club, owner).get_absolute_url())
    assert "max" in roles(club)


def test_a_member_cannot_end_the_links_by_leaving(club, owner, member, client):
    invitation = invitations.invite(club, owner)
    client.force_login(member)
    client.post(f"/c/crag/members/{member.memberships.get().pk}/remove/")
    join_as("nina", invitation)
    assert set(roles(club)) == {"olive", "nina"}


def test_invitations_can_be_told_apart(web, club):
    web.post("/c/crag/invitations/", {"label": " Tuesday  chat "})
    invitation = club.invitations.get()
    for username in ("nina", "noor"):
        join_as(username, invitation)
    web.post(invitation.get_absolute_url())  # already a member, so not counted
    page = web.get(SETTINGS).text
    for words in ("Tuesday chat", "Made by olive", "2 have joined"):
        assert words in page


def test_a_link_that_kept_no_count_shows_none(web, club):
    invitation = club.invitations.create(created_at=None)
    page = web.get(SETTINGS).text
    assert invitation.key in page
    assert "joined" not in page


@pytest.mark.parametrize("label", ["x" * 61, "a\x00b"])
def test_a_label_that_cannot_be_stored_is_refused(web, club, label):
    assert "notice error" in web.post("/c/crag/invitations/", {"label": label}, follow=True).text
    assert not club.invitations.exists()


@pytest.mark.thorough
def test_a_backup_keeps_an_invitation_whole(transactional_db, club, owner, one_use, tmp_path):
    join_as("nina", invitations.invite(club, owner, "Tuesday"))
    before = stored()["clubs.Invitation"]
    call_command("backup", tmp_path / "all.topout")
    club.invitations.all().delete()
    call_command("restore", tmp_path / "all.topout", "--force")
    assert stored()["clubs.Invitation"] == before


def test_a_new_member_says_which_player_they_are_and_takes_it_back(club, owner, ada):
    nina = make_user("nina")
    browser = Browser(nina)
    joining = browser.open(invitations.invite(club, owner).get_absolute_url())
    question = browser.send(joining, follow=True)
    assert [one.name for one in question.context["page"]] == ["Ben"]
    own_page = browser.send(form_on(question, "claim-player"), follow=True)
    assert "You play as Ben" in browser.get("/account/").text
    browser.send(form_on(own_page, "unclaim-player"))
    assert not nina.players.exists()
    assert "Which player are you?" in browser.get("/account/").text


def test_this_is_me_is_offered_only_where_it_would_work(public_club, owner, member, ada):
    ben = player(public_club, "Ben")
    assert "claim-player" in offered(Browser(owner).get(ben.get_absolute_url()))
    for user, whom in [(owner, ada), (member, ben), (make_user("outsider"), ben), (None, ben)]:
        assert offered(Browser(user).get(whom.get_absolute_url())) <= {"logout", "language"}


def test_nobody_takes_back_the_link_of_another(web, member, ada):
    web.post(f"/c/crag/players/{ada.pk}/unclaim/")
    assert member.players.get() == ada


def test_a_one_use_invitation_moves_the_player_but_not_the_role(club, member, one_use):
    membership.change_role(member.memberships.get(), "owner")
    other = make_club("other", member)
    assert join_as("max", one_use).status_code == 200  # the name is taken, and the link not spent
    assert join_as("max2", one_use).url == "/c/crag/"
    assert roles(club) == {"olive": "owner", "max2": "member"}
    assert player(club, "Ada").user.username == "max2"
    assert join_as("max3", one_use).status_code == 404
    assert Client().login(username="max", password=PASSWORD)
    assert roles(other) == {"max": "owner"}


def test_of_simultaneous_joins_one_gets_the_player(transactional_db, club, one_use):
    replies = at_once(*(partial(join_as, f"max{number}", one_use) for number in range(3)))
    assert sorted(reply.status_code for reply in replies) == [302, 404, 404]
    assert (len(roles(club)), User.objects.count()) == (2, 3)


def test_a_one_use_invitation_is_not_spent_by_a_member(web, club, member, one_use):
    assert "already in the club" in web.get(one_use.get_absolute_url()).text
    web.post(one_use.get_absolute_url())
    assert player(club, "Ada").user == member
    assert invitations.find(one_use.key)


@pytest.mark.parametrize(("meanwhile", "linked"), [("merged", ["Adah"]), ("anonymised", [])])
def test_a_one_use_invitation_follows_the_player(club, ada, one_use, meanwhile, linked):
    if meanwhile == "merged":
        players.merge_players(ada, players.add_player(club, None, name="Adah"), None)
    else:
        players.anonymise_player(ada, None)
        assert "<b>Ada" not in Client().get(one_use.get_absolute_url()).text
    assert club.invitations.get().label == ""
    join_as("max2", one_use)
    assert [one.name for one in User.objects.get(username="max2").players.all()] == linked


def test_a_one_use_invitation_ends_with_its_makers_role(club, owner, member, one_use):
    membership.change_role(member.memberships.get(), "owner")
    membership.change_role(owner.memberships.get(), "member")
    assert join_as("olive2", one_use).status_code == 404


def test_a_member_has_one_such_invitation_and_its_maker_none(web, club, owner, member, one_use):
    for user in (member, owner):
        web.post(f"/c/crag/members/{user.memberships.get().pk}/invite/")
    assert club.invitations.get().key != one_use.key


def test_a_deactivated_owner_does_not_count(web, club, owner, member):
    member.memberships.update(role="owner")
    User.objects.filter(pk=member.pk).update(is_active=False)
    page = web.post(f"/c/crag/members/{owner.memberships.get().pk}/remove/", follow=True)
    assert "needs an owner" in page.text
