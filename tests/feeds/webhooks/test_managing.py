"""Webhooks on the pages, in the API and in the admin."""

import logging
import re

import pytest

from tests.factories import log
from tests.feeds.webhooks.receivers import REPLY_BODY, Discord, Slack
from tests.once.browsing import Browser, notices
from tracker.feeds.webhooks import managing
from tracker.security.logs import RedactingFormatter

pytestmark = pytest.mark.either_database
API = "/api/v1/clubs/crag/webhooks/"
PAGE = "/c/crag/webhooks/"


def test_through_the_api(api, start, clock):
    receiver = start()
    reply = api.post(API, {"url": receiver.url, "kind": "json"})
    added = reply.json()
    receiver.secret, own = added.pop("secret"), f"{API}{added['id']}/"
    assert (reply.status_code, added["url"], added["state"]) == (201, receiver.url, "active")
    assert api.get(own).json() == added
    assert api.get(API).json()["results"] == [added]
    receiver.answers = [lambda line: None]
    for _test in range(2):
        assert api.post(f"{own}test/").status_code == 202
        clock.deliver()
    assert receiver.types == ["webhook.test"]
    shown = [
        (one["type"], one["succeeded"], one["status"], one["fault"], one["duration_ms"] >= 0)
        for one in api.get(f"{own}deliveries/").json()["results"]
    ]
    assert shown == [
        ("webhook.test", True, 200, None, True),
        ("webhook.test", False, None, "bad_reply", True),
    ]
    assert (api.delete(own).status_code, api.get(own).status_code) == (204, 404)


@pytest.mark.parametrize(
    ("body", "field", "code"),
    [
        ({"url": "http://10.1.2.3/"}, "url", "not_public"),
        ({"url": "https://site.test/", "kind": "mail"}, "kind", "invalid_choice"),
        (
            {"url": "https://ptb.discord.com/api/webhooks/1/x", "kind": "slack"},
            "kind",
            "wrong_kind",
        ),
        ({"url": "https://hooks.slack.com/services/x"}, "kind", "wrong_kind"),
    ],
)
def test_the_api_and_the_page_refuse_alike(club, api, web, body, field, code):
    (error,) = api.post(API, body).json()["errors"]
    assert (error["field"], error["code"]) == (field, code)
    form = web.post(PAGE, {"kind": "json", **body}).context["form"]
    assert (form.has_error(field, code), club.webhooks.count()) == (True, 0)
    assert ("autofocus" in str(form), "autofocus" in str(type(form)())) == (True, False)


def test_a_club_has_up_to_ten(club, api, web):
    body = {"url": "https://site.test/", "kind": "json"}
    replies = [api.post(API, body) for _webhook in range(11)]
    assert [reply.status_code for reply in replies] == [201] * 10 + [400]
    assert "up to 10 webhooks" in replies[-1].json()["detail"]
    assert "up to 10 webhooks" in web.post(PAGE, body).text
    assert club.webhooks.count() == 10


def test_a_chat_is_connected_once_but_a_program_may_be_twice(club, api):
    for kind, status in (("slack", 400), ("json", 201)):
        body = {"url": f"https://site.test/{kind}", "kind": kind}
        first, again = api.post(API, body), api.post(API, body)
        assert (first.status_code, again.status_code) == (201, status)
        assert ("already_connected" in again.text) == (kind == "slack")


def test_the_list_tells_programs_on_one_host_apart(club, web):
    for path in ("site", "bot"):
        managing.add_webhook(club, f"https://site.test/{path}", "json")
    assert re.findall(r"https://site.test/(\w+)", web.get(PAGE).text) == ["site", "bot"]


def test_the_admin_resumes_all_that_can_be_and_names_the_rest(club, admin_client):
    deleted, paused = (
        managing.add_webhook(club, f"https://{kind}.test/", kind) for kind in ("discord", "json")
    )
    club.webhooks.filter(pk=deleted.pk).update(state="gone")
    managing.pause_all()
    chosen = {"action": "resume_webhooks", "_selected_action": [deleted.pk, paused.pk]}
    reply = admin_client.post("/admin/webhooks/webhook/", chosen, follow=True)
    assert [webhook.state for webhook in club.webhooks.all()] == ["gone", "active"]
    assert "Crag, Discord at discord.test: Discord has deleted" in reply.text


def test_the_page_shows_a_secret_once_even_if_the_form_is_sent_twice(club, owner):
    browser = Browser(owner)
    form = browser.open(PAGE, "webhooks").filled(kind="json", url="https://site.test/")
    first, again = browser.send(form), browser.send(form)
    assert club.webhooks.get().secret in first.text
    assert "no-store" in first["Cache-Control"]
    page = browser.get(again.url)
    assert "whsec_" not in page.text
    assert "never shown twice" in notices(page)[0][1]


def test_no_secret_chat_address_or_reply_is_shown_again_exported_or_logged(
    club, owner, api, web, connect, clock, caplog
):
    caplog.set_level(logging.DEBUG)
    owner.is_staff = owner.is_superuser = True
    owner.save()
    receivers = [connect(), connect(Discord), connect(Slack)]
    for receiver in receivers:
        receiver.answers = [500]
    log(club, "Ada", "Ben")
    clock.deliver()
    admin = "/admin/webhooks/webhook/"
    paths = ["/c/crag/settings/", PAGE, API, admin]
    paths += [f"/api/v1/clubs/crag/export/?format={name}" for name in ("json", "csv", "bgstats")]
    for pk in (receiver.webhook.pk for receiver in receivers):
        paths += [f"{PAGE}{pk}/", f"{API}{pk}/", f"{API}{pk}/deliveries/"]
        paths += [f"{admin}{pk}/change/", f"{admin}{pk}/delete/"]
    hidden = "|".join(["whsec_", "(discord|slack)-password", REPLY_BODY.decode()[-12:]])
    for path in paths:
        reply = web.get(path)
        assert reply.status_code == 200, path
        assert not re.search(hidden, reply.getvalue().decode()), path
    assert not re.search(hidden, caplog.text)
    assert "Refused (500)" in web.get(f"{PAGE}{pk}/").text
    assert "500" in web.get(f"{admin}{pk}/change/").text
    assert web.get(admin, {"secret__startswith": "w"}).status_code == 400


def test_the_log_hides_them_even_in_a_traceback():
    text = "whsec_a+b/c= https://discord.com/api/webhooks/1/a https://hooks.slack.com/services/a/b"
    assert RedactingFormatter().format(logging.makeLogRecord({"msg": text})).split() == [
        "whsec_[hidden]",
        "https://discord.com/api/webhooks/[hidden]",
        "https://hooks.slack.com/[hidden]",
    ]
