"""Where a webhook may lead, and what a receiver can make the server put up with.

The resolver is a stub, and the fence lets a connection through to the tests' own receivers alone.
"""

import shutil
import ssl
import subprocess
import threading
import time
from ipaddress import ip_address

import pytest
from django.core.exceptions import ImproperlyConfigured, ValidationError
from django.utils.http import http_date

from tests.feeds.webhooks.fence import LOOPBACK
from tracker import environment
from tracker.feeds.webhooks import transport
from tracker.feeds.webhooks.addresses import clean_url, is_public
from tracker.feeds.webhooks.models import Fault
from tracker.feeds.webhooks.transport import Reply

PUBLIC = "11.22.33.44"  # only ever compared: the fence refuses it
NOT_PUBLIC = [
    *("0.0.0.0", "10.1.2.3", "100.64.0.1", "127.0.0.2", "169.254.1.1", "172.16.0.1", "192.0.0.99"),
    *("192.168.1.1", "198.18.0.1", "224.0.1.1", "240.0.0.1", "255.255.255.255"),
    *("::", "::1", "::10.1.2.3", "::ffff:10.1.2.3", "64:ff9b::10.1.2.3", "64:ff9b:1::1"),
    *("2001::1", "2001:db8::1", "2002:a01:203::", "fd00::1", "fe80::1", "fec0::1", "ff0e::1"),
]


def post(url):
    return transport.post(url, {}, b"{}")


def test_which_addresses_are_public():
    assert [one for one in NOT_PUBLIC if is_public(ip_address(one))] == []
    assert all(is_public(ip_address(one)) for one in [PUBLIC, "2a00::1", f"64:ff9b::{PUBLIC}"])


@pytest.mark.parametrize(
    ("code", "urls"),
    [
        (
            "invalid",
            [
                *("", "site.test/hook", "ftp://site.test/", "file:///x", "https://", "http://[::"),
                *("http://site.test:0/", "http://site.test:70000/", "http://site.test/a b"),
                *("http://site.test/\nHost: x", "http://a..test/", "http://site.test\\.test/"),
            ],
        ),
        ("credentials", ["https://me:pass@site.test/", "https://site.test@other.test/"]),
        ("control_character", ["https://site.test/\0"]),
        ("max_length", ["https://site.test/" + "x" * 1000, "https://site.test/" + "é" * 300]),
        (
            "not_public",
            [
                *("http://localhost/", "http://LOCALHOST./", "http://nas/", "http://nas.local/"),
                *("http://10.1.2.3/", "http://[::1]/", "http://[::ffff:10.1.2.3]/"),
                *("http://127.1/", "http://0x7f000001/", "http://2130706433/", "http://012.1.2.3/"),
            ],
        ),
    ],
)
def test_a_bad_address_is_refused_at_once(code, urls, fence):
    for url in urls:
        with pytest.raises(ValidationError) as refused:
            clean_url(url)
        assert refused.value.error_dict["url"][0].code == code, url
    assert fence.lookups == []


def test_an_address_is_stored_in_ascii():
    stored = clean_url(" HTTPS://Würfel.test:8443/zoë?a=é#top ")
    assert stored == "https://xn--wrfel-kva.test:8443/zo%C3%AB?a=%C3%A9"


def test_a_name_that_leads_inside_is_never_connected_to(start, fence):
    receiver = start(listed=False)
    fence.names["site.test"] = [LOOPBACK]
    for host in ("site.test", LOOPBACK, "unknown.test"):
        assert post(f"http://{host}:{receiver.port}/") == Reply(fault=Fault.NO_ADDRESS)
    assert fence.connections == receiver.calls == []


def test_the_number_that_was_checked_is_the_one_connected_to(start, fence):
    receiver = start(listed=False)
    fence.names["site.test"] = iter([[LOOPBACK, PUBLIC], [LOOPBACK]]).__next__
    assert post(f"http://site.test:{receiver.port}/") == Reply(fault=Fault.NO_CONNECTION)
    assert (fence.lookups, fence.connections) == (["site.test"], [(PUBLIC, receiver.port)])


@pytest.mark.parametrize("listed", ["site.test", LOOPBACK])
def test_a_listed_host_is_allowed_on_its_own_port_alone(start, fence, settings, listed):
    allowed, other = start(listed=False), start(listed=False)
    settings.WEBHOOK_HOSTS = {(listed, allowed.port)}
    fence.names["site.test"] = [LOOPBACK]
    assert post(f"http://site.test:{other.port}/").fault == Fault.NO_ADDRESS
    assert post(f"http://site.test:{allowed.port}?a=1").status == 200
    (call,) = allowed.calls
    assert (call.path, call.headers["Host"]) == ("/?a=1", f"site.test:{allowed.port}")


def test_the_setting_is_read_strictly(monkeypatch):
    monkeypatch.setenv("TOPOUT_WEBHOOK_HOSTS", " Site.lan:8080, [::1]:80,")
    assert environment.webhook_hosts() == {("site.lan", 8080), ("::1", 80)}
    for value in ("site.lan", "http://site.lan:80", "site.lan:0", "*:80"):
        monkeypatch.setenv("TOPOUT_WEBHOOK_HOSTS", value)
        with pytest.raises(ImproperlyConfigured, match="TOPOUT_WEBHOOK_HOSTS"):
            environment.webhook_hosts()


def test_no_redirect_is_followed_and_no_proxy_used(start, fence, monkeypatch):
    first, second = start(), start()
    monkeypatch.setenv("http_proxy", second.url)
    first.answers = [(307, {"Location": second.url}, b"")]
    assert post(first.url).status == 307
    assert fence.connections == [(LOOPBACK, first.port)]


def dripping(line):
    line.sendall(b"HTTP/1.1 200 OK\r\nSlow: ")
    while True:
        line.sendall(b"z")
        time.sleep(0.02)


def endless(opening, part):
    def answer(line):
        line.sendall(opening)
        while True:
            line.sendall(part)

    return answer


def test_time_is_capped_for_the_whole_exchange(start, fence, monkeypatch):
    monkeypatch.setattr(transport, "SECONDS", 0.2)
    receiver, never = start(), threading.Event()
    receiver.answers = [dripping, receiver.silence]
    fence.names["slow.test"] = lambda: never.wait() and []
    for url in (receiver.url, receiver.url, "http://slow.test/"):
        assert post(url) == Reply(fault=Fault.TIMEOUT)
    never.set()


@pytest.mark.parametrize(
    ("answer", "reply"),
    [
        (endless(b"HTTP/1.1 200 OK\r\n\r\n", b"z" * 1000), Reply(200)),
        (endless(b"HTTP/1.1 429 Wait\r\n\r\n", b"[" * 1000), Reply(429)),
        (endless(b"", b"HTTP/1.1 100 Continue\r\n\r\n"), Reply(fault=Fault.BAD_REPLY)),
        (lambda line: line.sendall(b"220 not a web server\r\n"), Reply(fault=Fault.BAD_REPLY)),
        (lambda line: None, Reply(fault=Fault.BAD_REPLY)),
        ((503, {"Retry-After": "120"}, b""), Reply(503, retry_after=120)),
        ((503, {"Retry-After": "nan"}, b""), Reply(503)),
        ((503, {"Retry-After": http_date(1)}, b""), Reply(503)),
        ((429, {"Retry-After": "1"}, b'{"retry_after": 1.5}'), Reply(429, retry_after=1.5)),
    ],
)
def test_odd_replies(start, answer, reply):
    (receiver := start()).answers = [answer]
    assert post(receiver.url) == reply


@pytest.mark.skipif(not shutil.which("openssl"), reason="makes a certificate with openssl")
def test_a_certificate_must_be_trusted_and_for_the_name(
    start, fence, settings, tmp_path, monkeypatch
):
    key, certificate = tmp_path / "key", tmp_path / "certificate"
    command = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=site"
    options = ["-addext", "subjectAltName=DNS:site.test", "-keyout", key, "-out", certificate]
    subprocess.run([*command.split(), *options], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    port = start(tls=tls).port
    fence.names |= {"site.test": [LOOPBACK], "other.test": [LOOPBACK]}
    trust = transport.tls_context.__wrapped__()
    monkeypatch.setattr(transport, "tls_context", lambda: trust)
    assert post(f"https://site.test:{port}/").fault == Fault.TLS
    trust.load_verify_locations(certificate)
    assert post(f"https://site.test:{port}/").status == 200
    assert post(f"https://other.test:{port}/").fault == Fault.TLS
