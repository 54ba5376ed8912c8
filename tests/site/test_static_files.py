import gzip
import re

import pytest
from django.conf import settings

from tracker.site.static_digest import static_digest


@pytest.mark.parametrize("url", ["/", "/admin/login/", "/api/docs/"])
def test_pages_name_only_hashed_files(client, db, url):
    named = re.findall(r'"(/static/[^"#]+)', client.get(url).text)
    assert named
    for path in named:
        assert re.match(r"/static/[0-9a-f]{12}/", path)
        assert "immutable" in client.get(path)["Cache-Control"]


def test_another_releases_hash_never_gets_this_ones_file(client, db):
    assert client.get("/static/0123456789ab/topout/topout.css").status_code == 404


def test_an_unhashed_address_works_but_is_not_kept(client):
    assert client.get("/static/topout/topout.css")["Cache-Control"] == "max-age=60, public"


def test_text_is_compressed(client):
    path = f"{settings.STATIC_URL}topout/js/site.js"
    packed = client.get(path, headers={"Accept-Encoding": "gzip"}).getvalue()
    assert gzip.decompress(packed) == client.get(path).getvalue()


def test_the_hash_follows_content_and_names(tmp_path):
    (file := tmp_path / "one.js").write_text("1")
    first = static_digest(tmp_path)
    file.write_text("2")
    second = static_digest(tmp_path)
    file.rename(tmp_path / "two.js")
    assert len({first, second, static_digest(tmp_path)}) == 3
