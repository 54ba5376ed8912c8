"""Tokens and one-time links reach neither the log nor another site."""

import io
import logging
from urllib.parse import quote

import pytest
from django.test import Client

from tracker.clubs import links
from tracker.clubs.tokens import issue_token


@pytest.fixture
def server_log():
    """What the real handler writes, with warnings turned on as well."""
    handler = next(one for one in logging.getLogger().handlers if one.name == "stderr")
    django = logging.getLogger("django")
    stream, level = io.StringIO(), django.level
    usual = handler.setStream(stream)
    django.setLevel(logging.WARNING)
    yield stream
    django.setLevel(level)
    handler.setStream(usual)


@pytest.fixture(params=["setup", "password", "invitation"])
def link(request, club, owner):
    return {
        "setup": links.setup_path(),
        "password": links.password_path(owner),
        "invitation": club.invitations.create().get_absolute_url(),
    }[request.param]


def secret_of(link):
    return link.rstrip("/")[-20:]


def break_views(monkeypatch, message):
    def fail(*_arguments):
        raise RuntimeError(message)

    monkeypatch.setattr("tracker.web.body_limits.BodyLimitMiddleware.process_view", fail)


def test_a_link_whose_page_breaks_is_not_logged(link, server_log, monkeypatch):
    break_views(monkeypatch, f"cannot show {link!r} or /login/?next={quote(link, safe='')}")
    assert Client(raise_request_exception=False).get(link).status_code == 500
    assert "Internal Server Error" in server_log.getvalue()
    assert "RuntimeError: cannot show" in server_log.getvalue()
    assert secret_of(link) not in server_log.getvalue()


def test_a_link_that_is_refused_is_not_logged(link, server_log):
    assert Client().get(link, headers={"Host": "no host"}).status_code == 400
    assert Client(enforce_csrf_checks=True).post(link).status_code == 403
    assert Client().get(link + "mistyped/").status_code == 404
    for words in ("Invalid HTTP_HOST", "Forbidden", "Not Found"):
        assert words in server_log.getvalue()
    assert secret_of(link) not in server_log.getvalue()


def test_a_token_is_not_logged(owner, server_log, monkeypatch):
    token = issue_token(owner)
    client = Client(raise_request_exception=False, headers={"Authorization": f"Bearer {token}"})
    assert client.get("/api/v1/clubs/", headers={"Host": f"bad {token}"}).status_code == 400
    break_views(monkeypatch, token)
    assert Client(raise_request_exception=False).get("/api/v1/clubs/").status_code == 500
    assert server_log.getvalue().count("topout_[hidden]") >= 2
    assert token not in server_log.getvalue()


def test_a_link_is_no_referrer_for_another_origin(link, client):
    replies = [client.get(link), client.get(link, follow=True), client.get(link + "mistyped/")]
    assert [reply.status_code for reply in replies[1:]] == [200, 404]
    assert {reply["Referrer-Policy"] for reply in replies} == {"same-origin"}


def test_a_new_token_is_kept_by_no_cache(web):
    reply = web.post("/account/", {"label": "Script"})
    assert "topout_" in reply.text
    assert "no-store" in reply["Cache-Control"]
