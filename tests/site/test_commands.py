"""The `topout` command, as real processes."""

import json
import re
import signal
import socket

import pytest

from tests.postgres import free_port


def test_help_lists_topouts_commands_first(installation):
    assert installation.run("--help").splitlines()[2].split()[0] == "serve"


def test_from_an_empty_folder_to_a_leaderboard(either_installation):
    topout = either_installation
    assert "/reset/" in topout.run("create_club", "crag", "--owner", "olive")
    (token,) = topout.run("token", "olive").splitlines()
    with topout.serve() as server:
        seats = [{"name": "Ada", "columns_claimed": 3}, {"name": "Ben"}]
        assert (
            server.request("POST", "/api/v1/clubs/crag/plays/", {"players": seats}, token).status
            == 201
        )
        served = server.get("/api/v1/clubs/crag/leaderboard/", token).json()
        assert server.get(topout.run("reset_password", "olive").strip()).status == 302
        assert server.get("/static/topout/topout.css").status == 200
    assert (
        json.loads(topout.run("leaderboard", "--club", "crag", "--json"))["results"]
        == served["results"]
    )
    assert re.search(r"1 +Ada", topout.run("leaderboard", "--club", "crag"))


def test_errors_are_sentences(installation):
    for arguments, cause in [
        (["leaderboard", "--club", "nowhere"], "There is no club 'nowhere'."),
        (["token", "nobody"], "There is no account 'nobody'."),
        (["create_club", "x", "--owner", "o", "--timezone", "Mars"], "Mars is not a time zone"),
    ]:
        result = installation.attempt(*arguments)
        assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
        assert cause in result.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [("TOPOUT_URL", "example.org"), ("DATABASE_URL", "oracle:"), ("TOPOUT_DEBUG", "perhaps")],
)
def test_a_malformed_setting_is_named(installation, name, value):
    installation.environment[name] = value
    assert installation.attempt("demo").stderr.startswith(f"{name} must")


def test_a_taken_port_is_refused(installation):
    with socket.create_server(("127.0.0.1", port := free_port())):
        assert "Cannot listen" in installation.attempt("serve", "--port", port).stderr


def test_serving_to_phones_and_stopping_in_mid_request(installation):
    with installation.serve("--host", "0.0.0.0") as server:
        printed = server.log.read_text()
        assert "scan" in printed
        link = re.search(r"/setup/\S+", printed)[0]
        assert server.request("GET", link, headers={"Host": "laptop.local:8000"}).status == 200
        with socket.create_connection(("127.0.0.1", server.port)) as slow:
            slow.sendall(
                b"POST /login/ HTTP/1.1\r\nHost: x\r\nCookie: csrftoken=" + b"a" * 32 + b"\r\n"
                b"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: 99\r\n\r\na"
            )
            assert server.get("/healthz").status == 200
            server.signal(signal.SIGINT)
            assert server.process.wait(30) == 0


def test_a_name_that_the_terminal_cannot_show_stops_no_command(installation):
    installation.club_with_token()
    installation.environment["PYTHONIOENCODING"] = "ascii"
    (installation.folder / "plays.csv").write_bytes("Date,Winner,Loser\n2025-01-13,Zoë,Al".encode())
    assert "Zo?" in installation.run("import_plays", "plays.csv", "--club", "crag")
