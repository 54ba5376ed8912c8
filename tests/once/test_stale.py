"""A form that was opened before someone else's change."""

from concurrent.futures import ThreadPoolExecutor, wait
from datetime import date

import pytest
from django.contrib.auth.models import Group, Permission, User

from tests.factories import at_once, log, make_season, make_user, player
from tests.once.browsing import Browser, form_on, notices
from tests.once.every_form import CLUB
from tracker.clubs.models import Club
from tracker.plays import players
from tracker.plays.writing import writing
from tracker.web.outbox import account_tag

REFUSAL = "Nothing is saved yet"
PLAYER_PAGES = [CLUB + "/players/{}/edit/", "/admin/clubs/player/{}/change/"]


@pytest.fixture
def browser(club, owner):
    User.objects.update(is_staff=True, is_superuser=True)
    return Browser(owner)


@pytest.fixture
def zelda(club):
    log(club, "Zelda", "Ben")
    return player(club, "Zelda")


def refused(browser, form):
    """The form as it comes back."""
    page = browser.send(form)
    assert REFUSAL in page.text
    return form_on(page, page.resolver_match.view_name)


@pytest.mark.parametrize("page", PLAYER_PAGES)
@pytest.mark.parametrize("typed", ["Zelda", "Zelda Z"])
def test_an_anonymisation_stands(browser, zelda, member, page, typed):
    players.update_player(zelda, None, account=member)
    form = browser.open(page.format(zelda.pk)).filled(name=typed, is_retired="on")
    anonymous = players.anonymise_player(zelda, None).name
    assert "Zelda" not in browser.send(form).text
    again = refused(browser, form)
    zelda.refresh_from_db()
    assert (zelda.name, zelda.is_retired) == (anonymous, False)

    assert browser.send(again).status_code == 302
    zelda.refresh_from_db()
    assert (zelda.name, zelda.user, zelda.is_retired) == (anonymous, None, True)


@pytest.mark.parametrize("page", PLAYER_PAGES)
def test_a_change_that_is_being_written_is_waited_for(transactional_db, browser, club, zelda, page):
    form = browser.open(page.format(zelda.pk))
    with ThreadPoolExecutor() as pool, writing(club, None):
        sending = pool.submit(at_once, lambda: browser.send(form))
        assert not wait([sending], timeout=0.5).done
        players.anonymise_player(zelda, None)
    assert REFUSAL in sending.result()[0].text
    assert not club.players.filter(name="Zelda").exists()


@pytest.mark.parametrize("page", [f"{CLUB}/settings/", "/admin/clubs/club/{}/change/"])
def test_a_club_is_not_made_public_again_unasked(browser, public_club, page):
    form = browser.open(page.format(public_club.pk)).filled(name="Cliff")
    Club.objects.update(is_public=False)
    again = refused(browser, form)
    assert (again.fields["name"], again.fields.get("is_public")) == (["Cliff"], None)
    assert Club.objects.values_list("name", "is_public").get() == ("Crag", False)
    browser.send(again.filled(is_public="on"))
    assert Club.objects.values_list("name", "is_public").get() == ("Cliff", True)


@pytest.mark.parametrize("page", [CLUB + "/seasons/{}/edit/", "/admin/rankings/season/{}/change/"])
def test_each_new_change_to_a_season_is_shown(browser, club, page):
    form = browser.open(page.format(make_season(club).pk)).filled(name="Thaw")
    for day in (1, 2):
        club.seasons.update(ends_on=date(2025, 4, day))
        form = refused(browser, form)
    browser.send(form)
    assert club.seasons.values_list("name", "ends_on").get() == ("Thaw", date(2025, 4, 2))


def test_a_role_is_not_given_back_in_the_admin(browser, club, member):
    member.memberships.update(role="owner")
    form = browser.open(f"/admin/clubs/club/{club.pk}/change/")
    member.memberships.update(role="member")
    assert browser.send(refused(browser, form)).status_code == 302
    assert member.memberships.get().role == "member"


def test_a_removed_member_is_not_brought_back_in_the_admin(browser, club, member):
    form = browser.open(f"/admin/clubs/club/{club.pk}/change/")
    member.memberships.all().delete()
    assert "Someone removed a member" in browser.send(form).text
    assert not member.memberships.exists()


def test_rights_are_not_given_back_in_the_admin(browser, member):
    kept, lost = (Group.objects.create(name=name) for name in ("Kept", "Lost"))
    member.groups.set([kept, lost])
    tag = account_tag(member)
    form = browser.open(f"/admin/auth/user/{member.pk}/change/").filled(username="maxi")
    member.groups.remove(lost)
    User.objects.filter(pk=member.pk).update(is_active=False)
    browser.send(refused(browser, form))
    member.refresh_from_db()
    assert (member.username, member.is_active, [*member.groups.all()]) == ("maxi", False, [kept])
    assert account_tag(member) == tag


def test_a_field_that_was_not_on_the_page_is_not_cleared(club, zelda, member):
    players.update_player(zelda, None, account=member)
    browser = Browser(member)
    form = browser.open(PLAYER_PAGES[0].format(zelda.pk))
    member.memberships.update(role="owner")
    assert refused(browser, form).fields["account"] == [str(member.pk)]


def test_making_the_same_change_overwrites_nobody(browser, zelda):
    form = browser.open(PLAYER_PAGES[0].format(zelda.pk)).filled(name="Zoe")
    players.update_player(zelda, None, name="Zoe")
    assert browser.send(form).status_code == 302


def test_a_page_from_before_the_check_is_taken_at_its_word(browser, club, zelda):
    form = browser.open(PLAYER_PAGES[0].format(zelda.pk))
    del form.fields["seen"]
    players.update_player(zelda, None, name="Zoe")
    browser.send(form)
    assert player(club, "Zelda") == zelda


def test_a_player_is_not_taken_from_whoever_claimed_them_first(browser, zelda, member):
    form = browser.open(f"{CLUB}/players/")
    form.address += f"{zelda.pk}/claim/"
    players.update_player(zelda, None, account=member)
    assert notices(browser.send(form, follow=True))[0][0] == "error"
    assert member.players.get() == zelda


def test_someone_who_may_only_look_can_open_the_admin_pages(club, zelda, member):
    viewer = make_user("viewer", is_staff=True)
    viewer.user_permissions.set(Permission.objects.filter(codename__startswith="view_"))
    for page in (f"clubs/club/{club.pk}", f"clubs/player/{zelda.pk}", f"auth/user/{member.pk}"):
        assert Browser(viewer).get(f"/admin/{page}/change/").status_code == 200
