"""The admin keeps the rules of the pages, and makes reset links."""

import pytest
from django.contrib.auth.models import Group, Permission, User
from django.test import Client

from tests.factories import make_user
from tests.once.browsing import Browser, form_on, stored
from tests.once.every_form import NEW_PASSWORD, PASSWORDS
from tracker.clubs.models import Club
from tracker.plays import players

USERS = "/admin/auth/user/"
NO_OWNER = "needs an owner"


@pytest.fixture
def root(club):
    return Browser(make_user("root", is_staff=True, is_superuser=True))


@pytest.fixture
def helper(db):
    user = make_user("helper", is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__endswith="_user"))
    return user


def save_members(browser, club, rows):
    form = browser.open(f"/admin/clubs/club/{club.pk}/change/")
    return browser.send(form.filled(**{f"memberships-{name}": rows[name] for name in rows}))


def delete_accounts(browser, *users):
    chosen = {"action": "delete_selected", "_selected_action": [user.pk for user in users]}
    return browser.send(browser.open(USERS).filled(**chosen, post="yes"))


def owners(club):
    return [one.user.username for one in club.memberships.owners().order_by("pk")]


@pytest.mark.parametrize(
    "rows",
    [
        {"0-role": "member"},
        {"0-DELETE": "on"},
        {"0-DELETE": "on", "1-role": "owner", "1-DELETE": "on"},
    ],
)
def test_the_last_owner_keeps_their_row(root, club, member, rows):
    assert NO_OWNER in save_members(root, club, rows).text
    assert owners(club) == ["olive"]


def test_a_row_keeps_its_account(root, club):
    assert save_members(root, club, {"0-user": make_user("nina").pk}).status_code == 302
    assert owners(club) == ["olive"]


@pytest.mark.parametrize("old", [{"0-role": "member"}, {"0-DELETE": "on"}])
@pytest.mark.parametrize("successor", ["max", "nina"])
def test_owners_swap_in_one_save(root, club, member, old, successor):
    added = {"TOTAL_FORMS": 3, "2-user": make_user("nina").pk, "2-role": "owner"}
    save_members(root, club, old | ({"1-role": "owner"} if successor == "max" else added))
    assert owners(club) == [successor]


def test_a_deactivated_account_is_no_successor(root, club, member):
    User.objects.filter(pk=member.pk).update(is_active=False)
    assert NO_OWNER in save_members(root, club, {"0-role": "member", "1-role": "owner"}).text


def test_a_new_club_needs_an_owner(root, member):
    form = root.open("/admin/clubs/club/add/").filled(name="Cellar", slug="cellar")
    assert NO_OWNER in root.send(form).text
    root.send(form.filled(**{"memberships-0-user": member.pk}))
    assert owners(Club.objects.get(slug="cellar")) == ["max"]


def test_the_last_owners_account_stays(root, club, owner, member):
    form = root.open(f"{USERS}{owner.pk}/change/")
    assert NO_OWNER in root.send(form.filled(is_active="")).text
    form.address = f"{USERS}{owner.pk}/delete/"
    assert NO_OWNER in root.send(form).text
    member.memberships.update(role="owner")
    assert NO_OWNER in delete_accounts(root, owner, member).text
    assert owners(club) == ["olive", "max"]
    delete_accounts(root, owner)
    assert owners(club) == ["max"]


@pytest.mark.parametrize("way", ["row", "account"])
def test_removing_a_member_unlinks_and_ends_invitations(root, club, member, way):
    players.add_player(club, None, name="Ada", account=member)
    club.invitations.create()
    if way == "row":
        save_members(root, club, {"1-DELETE": "on"})
    else:
        assert "All invitation links of Crag" in root.get(f"{USERS}{member.pk}/delete/").text
        delete_accounts(root, member)
    assert club.players.get().user is None
    assert not club.invitations.exists()


def test_a_reset_link_is_made_in_the_browser_and_shown_once(helper, member):
    browser, address = Browser(helper), f"{USERS}{member.pk}/reset-link/"
    for page in (USERS, f"{USERS}{member.pk}/change/"):
        assert address in browser.get(page).text
    form = browser.open(address)
    page = browser.send(form)
    ((_account, link),) = page.context["links"]
    assert "no-store" in page["Cache-Control"]
    assert link not in browser.send(form, follow=True).text + str(stored())
    visitor = Browser()
    visitor.send(form_on(visitor.get(link, follow=True), "set-password").filled(**PASSWORDS))
    assert Client().login(username="max", password=NEW_PASSWORD)


@pytest.mark.parametrize("more", ["superuser", "permission", "group"])
def test_nobody_enters_an_account_with_more_rights(helper, member, client, more):
    right = Permission.objects.get(codename="delete_club")
    if more == "superuser":
        User.objects.filter(pk=member.pk).update(is_superuser=True)
    elif more == "permission":
        member.user_permissions.add(right)
    else:
        member.groups.add(Group.objects.create(name="Janitors"))
        right.group_set.set(member.groups.all())
    client.force_login(helper)
    chosen = {"action": "make_password_links", "_selected_action": member.pk}
    for address in (USERS, f"{USERS}{member.pk}/reset-link/"):
        page = client.post(address, chosen, follow=True).text
        assert "has rights that you lack" in page
        assert "/reset/" not in page
    assert client.get(f"{USERS}{member.pk}/password/").status_code == 403


def test_staff_cannot_raise_their_own_rights(helper):
    browser = Browser(helper)
    form = browser.open(f"{USERS}{helper.pk}/change/").filled(is_superuser="on")
    assert browser.send(form).status_code == 302
    assert not User.objects.get(pk=helper.pk).is_superuser


def test_an_owner_makes_no_reset_link(web, owner, member):
    address = f"{USERS}{member.pk}/reset-link/"
    assert web.post(address).url.startswith("/admin/login/")
    User.objects.filter(pk=owner.pk).update(is_staff=True)
    assert web.post(address).status_code == 403


def test_what_does_nothing_is_hidden(root, club, member):
    address = f"{USERS}{member.pk}/change/"
    page = root.get(address).text
    assert "Can change play" in page
    for words in ('name="email"', 'name="first_name"', "Can add session"):
        assert words not in page
    assert "View on site" not in root.get(f"/admin/clubs/club/{club.pk}/change/").text
    User.objects.filter(pk=member.pk).update(email="max@example.com")
    assert root.open(address).fields["email"] == ["max@example.com"]
