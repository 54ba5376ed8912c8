"""What counts as a repeat, what it is told, and what it must never get."""

import json
from datetime import timedelta
from functools import partial
from unittest import mock

import pytest
from django.contrib.auth.models import User
from django.db import OperationalError, connection
from django.utils import timezone

from tests.factories import PASSWORD, at_once, log, make_user, player
from tests.once.browsing import Browser, form_on, notices
from tests.once.every_form import ACCOUNT, CLUB, LOGIN, NEW_PASSWORD, SHEET
from tracker.clubs import links
from tracker.clubs.models import Club
from tracker.once.logins import LOGIN_GRACE
from tracker.once.models import Receipt


@pytest.fixture
def browser(club, owner):
    return Browser(owner)


@pytest.fixture
def administrator(club):
    return Browser(make_user("root", is_staff=True, is_superuser=True))


@pytest.fixture
def joining(club):
    """A stranger's browser and their form, which has gone through but had no reply."""
    browser = Browser()
    form = browser.open(club.invitations.create().get_absolute_url()).filled(**ACCOUNT)
    browser.twin().send(form)
    return browser, form


def logged_in_as(browser):
    return browser.get("/").wsgi_request.user.get_username()


def receipts():
    return json.dumps(list(Receipt.objects.values()), default=str)


def test_the_same_answers_on_a_fresh_page_are_no_repeat(browser, club):
    for _time in range(2):
        browser.send(browser.open(f"{CLUB}/settings/", "invite"))
    assert club.invitations.count() == 2


def test_other_answers_on_the_same_page_are_no_repeat(browser, club):
    form = browser.open(f"{CLUB}/import/")
    for content in (SHEET, SHEET.replace(b"Ada", b"Eve")):
        browser.send(form.filled(file=content))
    assert [bytes(one.content)[-8:] for one in club.uploads.order_by("pk")] == [
        b"Ada,Ben\n",
        b"Eve,Ben\n",
    ]


def test_a_refused_form_runs_again(browser, club, owner, member):
    form = browser.open("/account/", "remove-member")
    assert [level for level, _text in notices(browser.send(form, follow=True))] == ["error"]
    member.memberships.update(role="owner")
    browser.send(form)
    assert not owner.memberships.exists()


def test_a_form_that_met_a_lapsed_login_runs_again(browser, club):
    form = browser.open(f"{CLUB}/settings/", "invite")
    Club.objects.update(is_public=True)
    lapsed = browser.twin()
    del lapsed.cookies["sessionid"]
    assert lapsed.send(form).url.startswith("/login/")
    browser.send(form)
    assert club.invitations.count() == 1


def test_a_failed_form_is_not_said_to_have_worked(transactional_db, browser, club):
    form = browser.open(f"{CLUB}/settings/", "invite")
    with mock.patch.object(connection, "commit", side_effect=OperationalError):
        assert browser.send(form).status_code == 503
    assert notices(browser.get("/")) == []
    browser.send(form)
    assert club.invitations.count() == 1


def test_a_token_is_made_once_and_shown_once(browser, owner):
    form = browser.open("/account/")
    secret = browser.send(form).context["secret"]
    again = browser.send(form, follow=True)
    assert owner.tokens.count() == 1
    assert secret not in again.text + receipts()
    assert "revoke it and create another" in again.text


def test_password_links_are_shown_once(administrator, member):
    chosen = {"action": "make_password_links", "index": "0", "_selected_action": member.pk}
    form = administrator.open("/admin/auth/user/").filled(**chosen)
    assert "/reset/" in administrator.send(form, follow=True).text
    again = administrator.send(form, follow=True).text
    assert "/reset/" not in again + receipts()
    assert "make new ones" in again


def test_a_second_tap_on_import_says_that_the_file_is_imported(browser, club):
    preview = browser.send(browser.open(f"{CLUB}/import/").filled(file=SHEET)).url
    form, other_tab = browser.open(preview), browser.open(preview)
    browser.twin().send(form)
    for again in (form, other_tab):
        assert "That file is imported" in browser.send(again, follow=True).text
    assert club.plays.count() == 1


def test_a_receipt_does_not_keep_the_name_that_was_searched_for(administrator, club):
    log(club, "Zelda", "Ben")
    chosen = {"action": "anonymise", "index": "0", "_selected_action": player(club, "Zelda").pk}
    form = administrator.open("/admin/clubs/player/?o=1&q=Zelda").filled(**chosen, post="yes")
    administrator.send(form)
    assert "Zelda" not in receipts()
    assert administrator.send(form).url == "/admin/clubs/player/?o=1"


@pytest.mark.parametrize("since", ["new password", "deactivated", "too long"])
def test_a_repeat_does_not_log_in_for_ever(joining, since):
    browser, form = joining
    nina = User.objects.get(username="nina")
    if since == "new password":
        nina.set_password(PASSWORD)
    elif since == "deactivated":
        nina.is_active = False
    else:
        Receipt.objects.update(at=timezone.now() - LOGIN_GRACE - timedelta(seconds=1))
    nina.save()
    browser.send(form)
    assert "_auth_user_id" not in browser.session


def test_another_browser_cannot_be_logged_in_by_a_repeat(joining, member):
    _browser, form = joining
    for victim, name in [(Browser(), ""), (Browser(member), "max")]:
        victim.get("/login/")
        assert victim.send(form).status_code == 403
        assert logged_in_as(victim) == name


def test_a_repeat_after_logging_out_stays_logged_out(joining):
    browser, form = joining
    browser.send(form)
    browser.send(browser.open("/", "logout"))
    assert browser.send(form).status_code == 403
    assert logged_in_as(browser) == ""


def test_a_form_without_a_password_logs_nobody_in(club):
    browser = Browser(make_user("nina"))
    form = browser.open(club.invitations.create().get_absolute_url())
    browser.twin().send(form)
    del browser.cookies["sessionid"]
    browser.send(form)
    assert logged_in_as(browser) == ""


def test_a_receipt_holds_no_name_or_password(joining):
    nina = User.objects.get(username="nina")
    assert Receipt.objects.get().logged_in == nina
    for secret in ("nina", NEW_PASSWORD, nina.password, nina.get_session_auth_hash()):
        assert secret not in receipts()


@pytest.mark.parametrize("page", ["/login/", "/admin/login/"])
def test_a_password_is_checked_outside_any_transaction(transactional_db, owner, page):
    browser, inside = Browser(), []
    form = browser.open(page).filled(**LOGIN)
    with mock.patch.object(User, "check_password") as check:
        check.side_effect = lambda password: inside.append(connection.in_atomic_block)
        browser.send(form)
    assert inside == [False]


def together(page, fields, users=(None,) * 4):
    browsers = [Browser(user) for user in users]
    forms = [form_on(reply := one.get(page), reply.resolver_match.view_name) for one in browsers]
    jobs = (
        partial(one.send, form.filled(**fields)) for one, form in zip(browsers, forms, strict=True)
    )
    return sorted(reply.status_code for reply in at_once(*jobs))


def test_one_of_several_people_gets_a_username(transactional_db, club, settings):
    settings.OPEN_SIGNUP = True
    root = make_user("root", is_staff=True, is_superuser=True)
    one_gets_it = [200, 200, 200, 302]
    assert together(club.invitations.create().get_absolute_url(), ACCOUNT) == one_gets_it
    assert together("/signup/", ACCOUNT | {"username": "noor"}) == one_gets_it
    in_admin = together("/admin/auth/user/add/", ACCOUNT | {"username": "nils"}, [root] * 4)
    assert in_admin == one_gets_it


def test_one_of_several_people_sets_the_site_up(transactional_db):
    assert together(links.setup_path(), ACCOUNT) == [302, 404, 404, 404]


def test_clubs_of_one_name_get_their_own_addresses(transactional_db):
    founders = [make_user(f"founder{number}") for number in range(4)]
    assert together("/clubs/new/", {"name": "Cellar"}, founders) == [302] * 4
    assert Club.objects.count() == 4
