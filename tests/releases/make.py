"""Keep this release's database, backup, export and interface: python -m tests.releases.make"""

import gzip
import sqlite3
import subprocess
import sys
import tempfile
import tomllib
from contextlib import closing
from pathlib import Path

from tests.installation import Installation

HERE = Path(__file__).resolve().parent
FILL = (
    "from tracker.backups.upgrading import prepare_database; prepare_database(); "
    "from tests.releases.sample import fill; fill()"
)


def fill(installation):
    installation.run("shell", "--command", FILL)


def make():
    project = tomllib.loads((HERE.parent.parent / "pyproject.toml").read_text())["project"]
    kept = HERE / project["version"]
    kept.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        topout = Installation(folder)
        fill(topout)
        topout.run("backup", kept / "backup.topout")
        topout.run("export_plays", "--club", "crag", "--format", "json", "-o", kept / "export.json")
        path = topout.data / "topout.sqlite3"
        with closing(sqlite3.connect(path)) as database:
            database.execute("VACUUM")  # closing then leaves everything in the one file
        (kept / "topout.sqlite3.gz").write_bytes(gzip.compress(path.read_bytes(), mtime=0))
        describe = [sys.executable, "-m", "tests.releases.interface"]
        (kept / "interface.json").write_bytes(
            subprocess.check_output(describe, env=topout.environment, cwd=HERE.parent.parent)
        )
    print(f"Commit {kept}")


if __name__ == "__main__":
    make()
