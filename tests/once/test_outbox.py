"""The protocol that the browser's outbox speaks."""

from datetime import timedelta
from unittest import mock

import pytest
from django.db import OperationalError
from django.test import Client
from django.utils import timezone

from tests.factories import at_once, log, player
from tracker.once.models import Receipt
from tracker.web import outbox

PLAYERS = "/c/crag/players/"
CSRF = "c" * 32


def phone_of(user):
    client = Client(enforce_csrf_checks=True)
    client.force_login(user)
    client.cookies["csrftoken"] = CSRF
    client.account = outbox.account_tag(user)
    return client


def send(client, key, name="Ada", *, to=PLAYERS, replaces="", **headers):
    usual = {"Idempotency-Key": key, "Topout-Account": client.account, "X-CSRFToken": CSRF}
    return client.post(to, {"name": name}, headers=usual | {"Topout-Replaces": replaces} | headers)


def names(club):
    return sorted(club.players.values_list("name", flat=True))


@pytest.fixture
def phone(club, owner):
    return phone_of(owner)


def test_a_key_is_carried_out_once_whatever_its_body_or_the_secret_key(phone, club, settings):
    first = send(phone, "a")
    settings.SECRET_KEY_FALLBACKS, settings.SECRET_KEY = [settings.SECRET_KEY], "another"
    again = send(phone, "a", "Ben")
    assert first.status_code == again.status_code == 200
    assert first.json() == again.json() == {"outcome": PLAYERS}
    assert names(club) == ["Ada"]


def test_each_account_has_its_own_keys(phone, club, member):
    send(phone, "a")
    send(phone_of(member), "a", "Ben")
    assert names(club) == ["Ada", "Ben"]


def test_nothing_is_sent_as_another_account(phone, club, owner, member):
    phone.force_login(member)
    assert send(phone, "a").status_code == 401
    phone.logout()
    assert send(phone, "a").status_code == 401
    assert send(phone, "a", **{"Topout-Account": ""}).status_code == 401
    owner.date_joined += timedelta(seconds=1)  # another person with the same id
    owner.save()
    phone.force_login(owner)
    phone.cookies["csrftoken"] = CSRF
    assert send(phone, "a").status_code == 401
    assert names(club) == []


def test_a_lost_csrf_cookie_is_replaced(phone, club):
    del phone.cookies["csrftoken"]
    reply = send(phone, "a")
    assert (reply.status_code, names(club)) == (401, [])
    send(phone, "a", **{"X-CSRFToken": reply.cookies["csrftoken"].value})
    assert names(club) == ["Ada"]


def test_a_refused_key_can_be_sent_again(phone, club):
    assert send(phone, "a", "").status_code == 422
    assert send(phone, "a").status_code == 200
    assert names(club) == ["Ada"]


def test_an_error_message_is_the_reason_and_is_not_shown_again(phone, club):
    log(club, "Ada", "Ben")
    reply = send(phone, "a", to=f"{PLAYERS}{player(club, 'Ada').pk}/delete/")
    assert reply.status_code == 422
    assert "has plays" in reply.json()["message"]
    assert "has plays" not in phone.get(PLAYERS).text


@pytest.mark.parametrize(("to", "status"), [("/c/gone/players/", 404), ("/c/crag/delete/", 403)])
def test_an_error_page_is_a_refusal(member, to, status):
    reply = send(phone_of(member), "a", to=to)
    assert (reply.status_code, reply.json()["status"]) == (422, status)


@pytest.mark.parametrize("name", ["Ben", ""], ids=["accepted", "refused"])
def test_a_replaced_request_that_comes_late_does_nothing(phone, club, name):
    send(phone, "b", name, replaces="a b")
    late = send(phone, "a")
    assert (late.status_code, late.json()) == (200, {"outcome": ""})
    assert names(club) == ([name] if name else [])


def test_the_view_learns_which_replaced_requests_had_arrived(phone):
    send(phone, "a")
    reply = send(phone, "c", "Ben", replaces="a b")
    assert outbox.replaced_and_arrived(reply.wsgi_request) == [PLAYERS]


def test_only_the_first_reply_has_the_extras(phone):
    with mock.patch("tracker.plays.views.players.redirect", return_value=outbox.done("/x/", n=1)):
        replies = [send(phone, "a").json() for _ in range(2)]
    assert replies == [{"outcome": "/x/", "n": 1}, {"outcome": "/x/"}]


def test_a_request_needs_a_key_and_replaces_only_so_many(phone, club):
    many = [f"k{number}" for number in range(outbox.MOST_REPLACED)]
    assert send(phone, "").status_code == 422
    assert send(phone, "a", replaces=" ".join([*many, "more"])).status_code == 422
    assert not Receipt.objects.exists()
    assert send(phone, "a", replaces=" ".join(many)).status_code == 200


@pytest.mark.parametrize(
    ("target", "error", "status"),
    [
        ("tracker.plays.views.players.redirect", KeyError(), 500),
        ("tracker.plays.views.players.redirect", OperationalError(), 503),
        ("tracker.once.models.Receipt.save", OperationalError(), 503),
        ("tracker.once.models.ReceiptQuerySet.expired", OperationalError(), 503),
        ("django.db.backends.base.base.BaseDatabaseWrapper.commit", OperationalError(), 503),
    ],
)
def test_a_failure_leaves_no_half(transactional_db, phone, club, target, error, status):
    phone.raise_request_exception = status == 503
    with mock.patch(target, side_effect=error):
        assert send(phone, "b", replaces="a").status_code == status
    assert (names(club), Receipt.objects.count()) == ([], 0)
    assert not list(phone.get(PLAYERS).context["messages"])
    assert send(phone, "b").status_code == 200


def test_a_chain_of_replacements_sent_together_all_get_answers(transactional_db, club, owner):
    def job(key, replaces):
        phone = phone_of(owner)
        return lambda: send(phone, key, key, replaces=replaces).json()["outcome"]

    outcomes = at_once(job("a", ""), job("b", "a"), job("c", "a b"), job("c", "a b"))
    assert outcomes[2:] == [PLAYERS, PLAYERS]
    assert names(club) == [key for key, outcome in zip("abc", outcomes, strict=False) if outcome]


def test_old_receipts_are_pruned(phone):
    for key, days in [("old", 31), ("recent", 29)]:
        Receipt.objects.create(key=key, at=timezone.now() - timedelta(days=days))
    send(phone, "a")
    assert [one.key for one in Receipt.objects.filter(outcome="")] == ["recent"]
