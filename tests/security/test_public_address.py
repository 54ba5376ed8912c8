import pytest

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
