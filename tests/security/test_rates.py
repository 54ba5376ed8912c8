import errno
import time

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from tests.factories import api_as, at_once
from tracker import environment, urls
from tracker.api.throttling import ThrottledView
from tracker.environment import RateLimit
from tracker.security import counters, rates
from tracker.security.addresses import client_address

URL = "/api/v1/variants/"


@pytest.fixture(autouse=True)
def _three_a_minute(settings, monkeypatch):
    settings.API_RATE = RateLimit(3, 60)
    monkeypatch.setattr(rates, "_drawn", {})


def statuses(client, times, url=URL, **options):
    return [client.get(url, **options).status_code for _ in range(times)]


def test_past_the_limit_is_a_problem_that_says_how_long_to_wait(api, monkeypatch):
    assert statuses(api, 3) == [200] * 3
    refused = api.get(URL)
    assert (refused.status_code, refused["Content-Type"]) == (429, "application/problem+json")
    assert refused.json()["errors"][0]["code"] == "throttled"
    assert "3 requests in 60 seconds" in refused.json()["detail"]
    assert 0 < int(refused["Retry-After"]) <= 60
    later = time.time() + int(refused["Retry-After"])
    monkeypatch.setattr(time, "time", lambda: later)
    assert statuses(api, 4) == [200, 200, 200, 429]


def test_an_account_has_one_allowance_however_it_comes(api, web, owner, member, client):
    assert [one.get(URL).status_code for one in (api, web, api_as(owner))] == [200] * 3
    assert api.get(URL, REMOTE_ADDR="192.0.2.9").status_code == 429
    assert statuses(api_as(member), 1) == statuses(client, 1) == [200]


def test_bad_tokens_and_private_clubs_count_against_the_address(api, client):
    assert statuses(client, 2, headers={"Authorization": "Bearer wrong"}) == [401, 401]
    assert statuses(client, 2, "/api/v1/clubs/crag/") == [404, 429]
    assert statuses(client, 1, headers={"Authorization": "Bearer wrong"}) == [429]
    assert statuses(client, 1, REMOTE_ADDR="192.0.2.9") == statuses(api, 1) == [200]
    assert statuses(client, 1, "/") == [200]


def test_every_api_view_is_limited():
    def views(patterns):
        for one in patterns:
            yield from views(one.url_patterns) if hasattr(one, "url_patterns") else [one.callback]

    api = next(one for one in urls.urlpatterns if str(one.pattern) == "api/")
    assert [view for view in views([api]) if not issubclass(view.cls, ThrottledView)] == []


def test_off_is_no_limit(db, settings):
    settings.API_RATE = None
    assert statuses(Client(), 5) == [200] * 5


def test_counting_leaves_the_database_alone(db, client):
    with CaptureQueriesContext(connection) as queries:
        assert statuses(client, 4, "/api/v1/odds/?columns=7") == [200, 200, 200, 429]
    assert len(queries) == 0


def test_a_full_disk_fails_no_read_and_lifts_no_limit(db, client, monkeypatch):
    def full(*_arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(counters, "_creating", full)
    assert statuses(client, 4, REMOTE_ADDR="192.0.2.28") == [200, 200, 200, 429]


def test_a_large_allowance_is_exact_and_seldom_touches_the_file(monkeypatch):
    add, calls = counters.add, []
    monkeypatch.setattr(counters, "add", lambda *given: calls.append(given) or add(*given))
    waits = [rates.seconds_to_wait("ada", RateLimit(1205, 3600)) for _ in range(1206)]
    assert (waits.count(0), len(calls)) == (1205, 102)


def test_no_count_is_lost_between_threads():
    at_once(*[lambda: [counters.add("key", 1, 60) for _ in range(100)]] * 8)
    assert counters.add("key", 0, 60).total == 800


def test_a_flood_of_callers_neither_grows_the_table_nor_frees_anyone(monkeypatch):
    monkeypatch.setattr(counters, "BUCKETS", 4)
    monkeypatch.setattr(rates, "MAX_CALLERS", 10)
    counters.add("guesser", 5, 60)
    for number in range(500):
        rates.seconds_to_wait(f"caller {number}", RateLimit(3, 60))
    assert counters.add("guesser", 0, 60).total == 5
    assert counters.path().stat().st_size <= 4 * counters.SLOTS_PER_BUCKET * 16
    assert len(rates._drawn) <= 10


def test_setting_the_clock_back_prolongs_no_refusal(monkeypatch):
    counters.add("key", 9, 60)
    earlier = time.time() - 3600
    monkeypatch.setattr(time, "time", lambda: earlier)
    assert counters.add("key", 1, 60).total == 1


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, "192.0.2.1", "127.0.0.1"),
        (1, "203.0.113.5, 192.0.2.1", "192.0.2.1"),
        (2, "203.0.113.5, 192.0.2.1, 198.51.100.1", "192.0.2.1"),
        (2, "192.0.2.1", "127.0.0.1"),
        (1, "nonsense", "127.0.0.1"),
        (1, "192.0.2.1:4711", "192.0.2.1"),
        (1, "::ffff:192.0.2.1", "192.0.2.1"),
        (1, "[2001:db8::7]:4711", "2001:db8::/64"),
    ],
)
def test_only_a_proxy_is_believed_about_the_address(rf, settings, proxies, forwarded, address):
    settings.PROXIES = proxies
    assert client_address(rf.get("/", headers={"X-Forwarded-For": forwarded})) == address


@pytest.mark.parametrize(
    ("value", "rate"), [("", RateLimit(1200, 60)), (" 5/Hour", RateLimit(5, 3600)), ("OFF", None)]
)
def test_the_rate_is_read_from_the_environment(monkeypatch, value, rate):
    monkeypatch.setenv("TOPOUT_API_RATE", value)
    assert environment.api_rate() == rate


@pytest.mark.parametrize("value", ["fast", "0/min", "-1/min", "10", "10/month", "²/min", "1.5/s"])
def test_a_malformed_rate_is_refused(monkeypatch, value):
    monkeypatch.setenv("TOPOUT_API_RATE", value)
    with pytest.raises(ImproperlyConfigured, match=r"TOPOUT_API_RATE must be .* such as 1200/min"):
        environment.api_rate()
