"""Every form, sent twice: one after the other, with the first reply lost, and both at once."""

from functools import partial

import pytest
from django.contrib import admin
from django.contrib.auth.models import User
from django.db import transaction

from tests.clubs.test_every_route import ROUTES
from tests.factories import at_once, make_club, make_user
from tests.furniture import Furniture
from tests.once.browsing import Browser, forms_on, notices, stored
from tests.once.every_form import CASES, WRITE_NOTHING, furnish

pytestmark = pytest.mark.slow
every_form = pytest.mark.parametrize("case", CASES, ids=str)


@Furniture
def furniture():
    owner = make_user("olive")
    return furnish(make_club("crag", owner), owner)


@pytest.fixture
def things(db, settings):
    settings.OPEN_SIGNUP = True
    return furniture.put_in()


def destination(reply):
    return reply.get("Location", reply.wsgi_request.path)


def assert_lands_well(browser, reply, case):
    assert reply.status_code in (200, 302)
    page = browser.get(destination(reply), follow=True)
    assert page.status_code == 200
    assert page.wsgi_request.user.get_username() == case.ends_as
    levels = [level for level, _text in notices(page)]
    assert levels == ["success"] or levels == ["info"] or (not levels and not case.says_so)


def test_the_table_has_every_route_that_takes_a_post():
    pages = {name for name in ROUTES if "POST" in ROUTES[name] and not name.startswith("api-")}
    assert pages - {case.route for case in CASES} - WRITE_NOTHING == set()


@pytest.mark.either_database
def test_the_table_has_every_form_on_those_pages(things):
    browser, found = Browser(User.objects.get(username="olive")), set()
    User.objects.update(is_staff=True, is_superuser=True)
    for page in {case.page.format_map(vars(things)) for case in CASES}:
        for form in forms_on(browser.get(page, follow=True)):
            found |= set(form.addresses)
    assert "logout" in found
    assert found - {case.route for case in CASES} - WRITE_NOTHING == set()


def test_the_table_has_all_that_the_admin_can_do(rf, admin_user):
    request, offered = rf.get("/"), set()
    request.user = admin_user
    for model, model_admin in admin.site._registry.items():
        route = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        allowed = model_admin.get_model_perms(request)
        offered |= {f"{route}_{verb}" for verb in ("add", "change", "delete") if allowed[verb]}
        offered |= {f"{route}_changelist-{action}" for action in model_admin.get_actions(request)}
    assert "admin:clubs_player_changelist-merge" in offered
    assert offered - set(map(str, CASES)) == set()


@every_form
@pytest.mark.either_database
@pytest.mark.parametrize("first_reply", ["arrives", "is lost"])
def test_a_second_sending_changes_nothing(things, case, first_reply):
    browser = Browser()
    form = case.prepare(browser, things)
    before = stored()
    first = (browser if first_reply == "arrives" else browser.twin()).send(form)
    after_first = stored()
    second = browser.send(form)
    assert after_first != before or case.route.endswith(("logout", "live-seats"))  # only cookies
    assert stored() == after_first
    if case.route != "admin:logout":  # which sends a stranger to the admin's login
        assert destination(second) == destination(first)
    if first_reply == "arrives" or not case.needs_first_reply:
        assert_lands_well(browser, second, case)


@every_form
def test_two_sendings_at_once_are_one(transactional_db, things, case):
    def row_counts():
        """Not of jobs: on PostgreSQL only a commit queues one, and the trial below has none."""
        return {table: len(rows) for table, rows in stored().items() if table != "django_q.OrmQ"}

    browser = Browser()
    form = case.prepare(browser, things)
    with transaction.atomic():
        browser.twin().send(form)
        after_one = row_counts()
        transaction.set_rollback(True)
    twins = [browser.twin(), browser.twin()]
    replies = at_once(*(partial(twin.send, form) for twin in twins))
    assert row_counts() == after_one
    if case.route != "admin:logout":
        assert destination(replies[0]) == destination(replies[1])
    for twin, reply in zip(twins, replies, strict=True):
        if not case.needs_first_reply:
            assert_lands_well(twin, reply, case)
