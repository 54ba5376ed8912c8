import pytest
from django.test import Client

from tracker.web.outbox import account_tag
from tracker.web.public_address import PublicAddressMiddleware


@pytest.mark.parametrize(
    ("host", "is_proxied", "taken_as"),
    [
        ("dice.example", False, "dice.example:8443"),
        ("dice.example:80", True, "dice.example:8443"),
        ("127.0.0.1:8000", True, "dice.example:8443"),
        ("127.0.0.1:8000", False, "127.0.0.1:8000"),
        ("other.example", True, "other.example"),
    ],
)
def test_a_proxys_host_is_taken_for_the_public_one(rf, settings, host, is_proxied, taken_as):
    settings.PUBLIC_URL = "https://dice.example:8443"
    forwarded = {"X-Forwarded-Proto": "https"} if is_proxied else {}
    request = rf.get("/", headers={"Host": host, **forwarded})
    assert PublicAddressMiddleware(lambda seen: seen.META["HTTP_HOST"])(request) == taken_as


def test_the_outbox_too_is_told_of_a_wrong_origin(owner):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(owner)
    headers = {"Origin": "https://testserver", "Topout-Account": account_tag(owner)}
    assert "TOPOUT_URL" in browser.post("/clubs/new/", headers=headers).json()["message"]
