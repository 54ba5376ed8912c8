"""Topout behind Debian's nginx and PgBouncer."""

import http.client
import os
import shutil
import socket
import ssl
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlencode

import pytest

from tests.factories import PASSWORD
from tests.installation import Reply
from tests.operations.test_faults import browser
from tests.operations.trials import post_play, wait_for
from tests.postgres import free_port
from tests.releases.sample import API, TOKEN

NGINX = """
daemon off; master_process off; pid pid; error_log stderr; events {}
http {
    access_log off;
    client_body_temp_path .; proxy_temp_path .;
    fastcgi_temp_path .; scgi_temp_path .; uwsgi_temp_path .;
    server {
        listen 127.0.0.1:%(port)d ssl;
        ssl_certificate certificate; ssl_certificate_key key;
        location / {
            proxy_pass %(upstream)s;
            proxy_http_version 1.1;
            proxy_set_header Host $host;
            proxy_set_header X-Forwarded-Proto $scheme;
            proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
        }
    }
}
"""
PGBOUNCER = """
[databases]
* = host=127.0.0.1 port=%(upstream)d user=topout
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %(port)d
unix_socket_dir =
auth_type = any
pool_mode = session
"""


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running(program, arguments, port, files):
    """Unprivileged, in a folder of its own."""
    if not (path := shutil.which(program, path=f"{os.environ['PATH']}:/usr/sbin")):
        pytest.skip(f"{program} is not installed")
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text)
        if user:
            shutil.chown(folder, user)
        with subprocess.Popen([path, *arguments], cwd=folder, user=user) as process:
            try:
                wait_for(lambda: process.poll() is not None or is_listening(port))
                yield
            finally:
                process.kill()


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    folder = tmp_path_factory.mktemp("certificate")
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes"
    command += (
        " -subj /CN=localhost -addext subjectAltName=DNS:localhost -keyout key -out certificate"
    )
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return {file.name: file.read_text() for file in folder.iterdir()}


@contextmanager
def behind_nginx(topout, port, certificate):
    trust = ssl.create_default_context(cadata=certificate["certificate"])

    def request(method, path, body=None, headers=None):
        with closing(http.client.HTTPSConnection("localhost", port, context=trust)) as client:
            client.request(method, path, body, headers or {})
            reply = client.getresponse()
            return Reply(reply.status, reply.headers, reply.read())

    with topout.serve("--no-worker") as server:
        files = {"nginx.conf": NGINX % {"port": port, "upstream": server.url}, **certificate}
        with running("nginx", ["-p", ".", "-c", "nginx.conf", "-e", "stderr"], port, files):
            yield request


def log_in(request, origin):
    headers = browser() | {"Origin": origin, "Content-Type": "application/x-www-form-urlencoded"}
    form = urlencode({"username": "olive", "password": PASSWORD})
    return request("POST", "/login/", form, headers)


def test_https_without_topout_url_names_the_cause(on_sqlite, certificate):
    port = free_port()
    with behind_nginx(on_sqlite, port, certificate) as request:
        reply = log_in(request, f"https://localhost:{port}")
    page = reply.body.decode()
    assert reply.status == 403
    assert "TOPOUT_URL" in page
    assert f"https://localhost:{port}" in page
    assert "expired" not in page


@pytest.mark.thorough
def test_https_on_another_port(on_sqlite, certificate):
    port = free_port()
    url = on_sqlite.environment["TOPOUT_URL"] = f"https://localhost:{port}"
    with behind_nginx(on_sqlite, port, certificate) as request:
        assert log_in(request, url).status == 302
        for path in (f"{API}/plays/", f"{API}/leaderboard/"):
            reply = request(
                "GET", f"{path}?page_size=1", None, {"Authorization": f"Bearer {TOKEN}"}
            )
            assert reply.json()["next"].startswith(f"{url}{path}?")


@pytest.mark.thorough
def test_pgbouncer_in_session_mode(on_postgresql, postgres_server):
    port, topout = free_port(), on_postgresql
    files = {"pgbouncer.ini": PGBOUNCER % {"port": port, "upstream": postgres_server.port}}
    direct = topout.environment["DATABASE_URL"]
    topout.environment["DATABASE_URL"] = direct.replace(f":{postgres_server.port}/", f":{port}/")
    after_migrating = (
        "from django.db import connection; from tracker.storage.schema import changing_schema\n"
        "show = lambda c=connection: print(c.cursor().execute('SHOW lock_timeout').fetchone()[0])\n"
        "show()\nwith changing_schema(): show()"
    )
    with running("pgbouncer", ["--quiet", "pgbouncer.ini"], port, files):
        with topout.serve("--no-worker") as server:
            assert post_play(server, "pooled").status == 201
            assert b"trial pooled" in server.get(f"{API}/export/", TOKEN).body
        assert topout.run("shell", "-v0", "-c", after_migrating).split() == ["20s", "20s"]
