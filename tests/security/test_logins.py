import re
import time
from urllib.parse import urlencode

import pytest
from django.test import Client

from tests.factories import PASSWORD, at_once, make_user
from tracker.security import logins


def log_in(password, username="olive", address="192.0.2.1", page="/login/"):
    return Client().post(page, {"username": username, "password": password}, REMOTE_ADDR=address)


def fail(times, **options):
    for _ in range(times):
        assert log_in("wrong", **options).status_code == 200


@pytest.mark.parametrize("guessed_at", ["/login/", "/admin/login/"])
@pytest.mark.parametrize("page", ["/login/", "/admin/login/"])
def test_five_failures_shut_out_even_the_right_password_for_a_while(
    db, monkeypatch, guessed_at, page
):
    make_user("olive", is_staff=True)
    fail(5, page=guessed_at)
    refused = log_in(PASSWORD, page=page)
    assert refused.status_code == 429
    assert "Too many wrong passwords. Try again in 15 minutes." in refused.text
    later = time.time() + int(refused["Retry-After"])
    monkeypatch.setattr(time, "time", lambda: later)
    assert log_in(PASSWORD, page=page).status_code == 302


def test_an_unknown_account_is_refused_alike(db):
    fail(5, username="nobody")
    assert log_in("wrong", username="nobody").status_code == 429


def test_logging_in_forgives_earlier_typos(owner):
    for _ in range(3):
        fail(4)
        assert log_in(PASSWORD).status_code == 302


def test_one_stranger_cannot_lock_the_owner_out(owner):
    for _ in range(logins.PER_ACCOUNT + 5):
        log_in("wrong")
    assert log_in(PASSWORD, address="192.0.2.2").status_code == 302


def test_one_address_cannot_try_many_accounts(owner):
    for number in range(logins.PER_ADDRESS - 1):
        fail(1, username=f"user{number}")
    assert log_in(PASSWORD).status_code == 302
    fail(1, username="last")
    assert log_in("wrong", username="another").status_code == 429
    assert log_in(PASSWORD, address="192.0.2.2").status_code == 302


def test_many_addresses_cannot_try_one_account_nor_shut_it_out_of_home(owner):
    assert log_in(PASSWORD).status_code == 302
    for number in range(logins.PER_ACCOUNT):
        fail(1, address=f"198.51.100.{number}")
    assert log_in(PASSWORD, address="203.0.113.1").status_code == 429
    assert log_in(PASSWORD).status_code == 302


def test_guesses_sent_together_are_all_counted(transactional_db):
    make_user("olive")
    statuses = at_once(*[lambda: log_in("wrong").status_code] * 12)
    assert sorted(statuses) == [200] * 5 + [429] * 7


def test_changing_a_password_is_no_way_to_guess_it(web):
    sent = {"new_password1": "a steep north face", "new_password2": "a steep north face"}
    replies = [web.post("/account/password/", sent | {"old_password": "wrong"}) for _ in range(6)]
    assert [reply.status_code for reply in replies] == [200] * 5 + [429]


def test_the_admin_has_no_password_form_of_its_own(admin_client):
    assert admin_client.post("/admin/password_change/").url == "/account/password/"


@pytest.mark.thorough
def test_separate_processes_share_both_limits(installation):
    installation.environment["TOPOUT_API_RATE"] = "6/hour"
    with installation.serve() as one, installation.serve() as other:
        token = re.search(r"csrftoken=(\w+)", one.get("/login/").headers["Set-Cookie"])[1]
        form = urlencode({"username": "olive", "password": "no", "csrfmiddlewaretoken": token})
        headers = {
            "Content-Type": "application/x-www-form-urlencoded",
            "Cookie": f"csrftoken={token}",
        }
        guesses = [
            server.request("POST", "/login/", form.encode(), headers=headers).status
            for server in [one, other] * 3
        ]
        reads = [server.get("/api/v1/variants/").status for server in [one, other] * 4]
    assert guesses == [200] * 5 + [429]
    assert reads == [200] * 6 + [429] * 2


@pytest.mark.parametrize(("accept", "is_deleted"), [("text/html", True), ("*/*", False)])
def test_only_a_page_deletes_a_lapsed_logins_cookie(client, db, accept, is_deleted):
    client.cookies["sessionid"] = "lapsed-long-ago"
    assert ("sessionid" in client.get("/", headers={"Accept": accept}).cookies) == is_deleted
