"""A throwaway PostgreSQL server.

`python tests/postgres.py scripts/test` runs the whole suite on one.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

# For data that need not outlive a crash of the machine.
HASTY = " -F -c full_page_writes=off -c synchronous_commit=off"


def find_programs():
    folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    if on_path := shutil.which("initdb"):
        folders.append(Path(on_path).resolve().parent)
    return next((folder for folder in folders if (folder / "postgres").exists()), None)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Postgres:
    def __init__(self, durable=False, folder=None):
        """A given folder is kept afterwards, and used again."""
        self.port, self.is_kept = free_port(), bool(folder)
        self.folder = folder or Path(tempfile.mkdtemp(prefix="topout-postgres-"))
        self.folder.mkdir(exist_ok=True)
        self.options = f"-p {self.port} -h 127.0.0.1 -k {self.folder}" + ("" if durable else HASTY)
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None

    def __enter__(self):
        if self.user:
            shutil.chown(self.folder, self.user)
        if not (self.folder / "data").exists():
            self._run("initdb", "-D", "data", "-U", "topout", "-A", "trust", "-E", "UTF8", "-N")
        self.start()
        return self

    def __exit__(self, *_error):
        self.stop()
        if not self.is_kept:
            shutil.rmtree(self.folder)

    def start(self):
        self._run("pg_ctl", "-D", "data", "-l", "log", "-o", self.options, "-w", "start")

    def stop(self):
        self._run("pg_ctl", "-D", "data", "-m", "fast", "-w", "stop")

    def new_database(self, copy_of="template1"):
        name = f"topout_{uuid.uuid4().hex[:8]}"
        where = ["-h", "127.0.0.1", "-p", str(self.port), "-U", "topout"]
        self._run("createdb", *where, "-T", copy_of.rpartition("/")[2], name)
        return self.url(name)

    def url(self, name):
        return f"postgres://topout@127.0.0.1:{self.port}/{name}"

    def _run(self, program, *arguments):
        command = [find_programs() / program, *arguments]
        subprocess.run(command, cwd=self.folder, user=self.user, check=True, capture_output=True)


if __name__ == "__main__":
    with Postgres() as server:
        environment = os.environ | {"TEST_DATABASE_URL": server.new_database()}
        sys.exit(subprocess.call(sys.argv[1:], env=environment))
