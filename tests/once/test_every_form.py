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
from tracker.work import backlog

pytestmark = pytest.mark.slow

ON_BOTH_DATABASES = {
    *("join", "new-club", "log-play", "edit-play", "merge-player", "live-tap", "practice-tap"),
    *("tournament-seat", "table-result", "preview-upload", "admin:plays_play_add"),
}


@Furniture
def furniture():
    owner = make_user("olive")
    return furnish(make_club("crag", owner), owner)


@pytest.fixture
def things(db, settings, monkeypatch):
    # The furniture's jobs grow old, and the admin would warn of them.
    monkeypatch.setattr(backlog, "delays", list)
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


def row_counts(tables):
    """Not of jobs: on PostgreSQL only a commit queues one, and a trial run has none."""
    return {table: len(rows) for table, rows in tables.items() if table != "django_q.OrmQ"}


def send_again(browser, form, case, first):
    second = browser.send(form)
    if case.route != "admin:logout":  # which sends a stranger to the admin's login
        assert destination(second) == destination(first)
    return second


def send_in_turn(browser, form, case):
    """Again after the reply, and again as if that had been lost. Gives the rows of one sending."""
    answered, unanswered = browser.twin(), browser.twin()
    before = stored()
    first = answered.send(form)
    after_first = stored()
    assert after_first != before or case.route.endswith(("logout", "live-seats"))  # only cookies
    assert_lands_well(answered, send_again(answered, form, case, first), case)
    reply = send_again(unanswered, form, case, first)
    assert stored() == after_first
    if not case.needs_first_reply:
        assert_lands_well(unanswered, reply, case)
    return after_first


def marked(case):
    if case.route in ON_BOTH_DATABASES:
        return case
    is_admins = case.route.startswith("admin:") and not case.route.startswith("admin:plays_")
    marks = [pytest.mark.either_database, *[pytest.mark.thorough] * is_admins]
    return pytest.param(case, marks=marks)


@pytest.mark.parametrize("case", list(map(marked, CASES)), ids=str)
def test_sending_a_form_again_changes_nothing(transactional_db, things, case):
    browser = Browser()
    form = case.prepare(browser, things)
    with transaction.atomic():
        after_one = send_in_turn(browser, form, case)
        transaction.set_rollback(True)
    twins = [browser.twin(), browser.twin()]
    replies = at_once(*(partial(twin.send, form) for twin in twins))
    assert row_counts(stored()) == row_counts(after_one)
    if case.route != "admin:logout":
        assert destination(replies[0]) == destination(replies[1])
    for twin, reply in zip(twins, replies, strict=True):
        if not case.needs_first_reply:
            assert_lands_well(twin, reply, case)
