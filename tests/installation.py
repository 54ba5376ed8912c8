"""Topout as its users run it: real commands and a real server, on a data folder of their own."""

import http.client
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from tests.postgres import free_port

MANAGE = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]
LEAN_MANAGE = [sys.executable, str(Path(__file__).with_name("lean_manage.py"))]


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    def json(self):
        return json.loads(self.body)


class Server:
    def __init__(self, process, port, log):
        self.process, self.port, self.log = process, port, log
        self.url = f"http://127.0.0.1:{port}"

    def request(self, method, path, body=None, token=None, headers=None):
        headers = {"Content-Type": "application/json", **(headers or {})}
        if token:
            headers["Authorization"] = f"Bearer {token}"
        payload = body if body is None or isinstance(body, bytes) else json.dumps(body)
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            connection.request(method, path.removeprefix(self.url), payload, headers)
            reply = connection.getresponse()
            return Reply(reply.status, reply.headers, reply.read())
        finally:
            connection.close()

    def get(self, path, token=None):
        return self.request("GET", path, token=token)

    def wait_until_ready(self):
        deadline = time.monotonic() + 90
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError):
                if self.get("/healthz").status == 200:
                    return
            time.sleep(0.05)
        raise RuntimeError(f"The server did not start:\n{self.log.read_text()}")

    def signal(self, number):
        """To the server and its workers, as a terminal would send it."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)

    def kill(self):
        self.signal(signal.SIGKILL)
        self.process.wait()


class Installation:
    def __init__(
        self, folder, database_url="", command=MANAGE, worker=True, blank=None, **settings
    ):
        self.blank = blank  # gives a database to start from
        self.worker = worker  # whether `serve` starts one
        self.folder, self.command = Path(folder), command
        self.folder.mkdir(parents=True, exist_ok=True)
        self.data = self.folder / "data"
        self.environment = os.environ | settings
        self.environment |= {"TOPOUT_DATA": str(self.data), "DATABASE_URL": database_url}

    def start(self, *arguments, **options):
        if self.blank and not self.data.exists() and not self.environment["DATABASE_URL"]:
            self.data.mkdir()
            shutil.copy(self.blank(), self.data)
        command = [*self.command, *map(str, arguments)]
        return subprocess.Popen(
            command, env=self.environment, cwd=self.folder, text=True, **options
        )

    def attempt(self, *arguments, **options):
        process = self.start(*arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)
        output, errors = process.communicate()
        return subprocess.CompletedProcess(arguments, process.returncode, output, errors)

    def run(self, *arguments):
        result = self.attempt(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def query(self, sql):
        """Straight to the database, past Topout."""
        if url := self.environment["DATABASE_URL"]:
            import psycopg

            database = psycopg.connect(url)
        else:
            database = sqlite3.connect(self.data / "topout.sqlite3")
        with closing(database), database:
            return database.execute(sql).fetchall()

    def club_with_token(self, slug="crag", *options):
        self.run("create_club", slug, "--owner", "olive", *options)
        return self.run("token", "olive").strip()

    @contextmanager
    def serve(self, *options, wait=True, **process_options):
        port = free_port()
        log = self.folder / f"server-{port}.log"
        with log.open("w") as output:
            process = self.start(
                *("serve", "--port", port, "--workers", 1, *options),
                *([] if self.worker else ["--no-worker"]),
                stdout=output,
                stderr=output,
                start_new_session=True,
                **process_options,
            )
        server = Server(process, port, log)
        try:
            if wait:
                server.wait_until_ready()
            yield server
        finally:
            server.kill()
