import re
import shutil
import sys
import time
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path

import pytest

from tests.installation import Installation
from tests.processes import PROC, workers_of

ROOT = Path(__file__).parents[2]


def text_at(server, path):
    with suppress(OSError, HTTPException):  # it is restarting
        return server.get(path).body.decode()
    return ""


def stylesheet(server):
    found = re.search(r"/static/\w+/topout/topout\.css", text_at(server, "/"))
    return found and found[0]


def wait_for(is_shown, looks=600):
    for _look in range(looks):
        if is_shown():
            return True
        time.sleep(0.1)
    return False


def save_until(file, text, is_shown):
    """Saves repeatedly, since the reloader misses a change made before its first look."""
    for _attempt in range(15):
        file.write_text(text)
        if wait_for(is_shown, looks=40):
            return True
    return False


@pytest.mark.thorough
def test_serve_reload_follows_edits_and_outlives_a_syntax_error(tmp_path):
    code = tmp_path / "code"
    for folder in ("games", "templates", "tracker"):
        shutil.copytree(ROOT / folder, code / folder)
    command = [sys.executable, shutil.copy(ROOT / "manage.py", code)]
    with Installation(tmp_path, command=command).serve("--reload") as server:
        assert "/setup/" in server.log.read_text()
        old_address = stylesheet(server)  # which also puts the template in the cache

        page = code / "templates/base.html"
        edited = page.read_text().replace("</body>", "Edited</body>")
        assert save_until(page, edited, lambda: "Edited" in text_at(server, "/"))

        styles = code / "tracker/site/static/topout/topout.css"
        assert save_until(styles, "p{}", lambda: stylesheet(server) not in (None, old_address))
        assert wait_for(lambda: text_at(server, stylesheet(server) or "/") == "p{}")

        models = code / "tracker/plays/models.py"
        mended = f"{models.read_text()}\nprint('Mended', flush=True)\n"
        assert save_until(models, "def (", lambda: "SyntaxError" in server.log.read_text())
        time.sleep(1)  # long enough for the reloader to stumble over it too
        assert save_until(models, mended, lambda: "Mended" in server.log.read_text())
        assert wait_for(lambda: "Edited" in text_at(server, "/"))
        assert not PROC.is_dir() or wait_for(lambda: len(workers_of(server)) == 1)
