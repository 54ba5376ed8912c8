import pytest

from tests.factories import log

STRICT = (
    "default-src 'self'; base-uri 'none'; form-action 'self'; object-src 'none'; "
    "frame-ancestors 'none'"
)


def test_the_deployment_check_is_clean_under_https(install):
    installation = install(TOPOUT_URL="https://topout.example.org")
    assert "no issues (0 silenced)" in installation.run("check", "--deploy")


@pytest.mark.parametrize(
    "url",
    ["/", "/c/crag/", "/admin/login/", "/nowhere/", "/api/v1/clubs/", "/static/topout/icon.svg"],
)
def test_every_kind_of_reply_has_the_policy(web, url):
    assert web.get(url)["Content-Security-Policy"] == STRICT


def test_a_refused_host_has_it_too(client):
    reply = client.get("/", headers={"Host": "no host"})
    assert (reply.status_code, reply["Content-Security-Policy"]) == (400, STRICT)


def test_only_a_public_embed_may_be_framed(web, club):
    log(club, "Ada", "Ben")
    assert web.get("/c/crag/embed/")["Content-Security-Policy"] == STRICT
    club.is_public = True
    club.save()
    embed = web.get("/c/crag/embed/")
    assert embed["Content-Security-Policy"] == STRICT.removesuffix("; frame-ancestors 'none'")
    assert "X-Frame-Options" not in embed
    revisit = web.get("/c/crag/embed/", headers={"If-None-Match": embed["ETag"]})
    assert revisit.status_code == 304
    assert "Content-Security-Policy" not in revisit
    assert web.get("/c/crag/")["Content-Security-Policy"] == STRICT
