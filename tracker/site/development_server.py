"""Django's development server, which follows changes to code, templates and static files.

Granian's reloader would fork its workers from a process that has already imported the old code.
"""

import os
import subprocess
import sys
from typing import Any, NoReturn

from django.conf import settings
from django.utils.autoreload import BaseReloader

from tracker.site import network


def become_development_server(address: str, port: int) -> NoReturn:
    """Replace this process with `runserver`, which outlives a syntax error as `topout` cannot."""
    where = network.http_url(address, port).removeprefix("http://")
    command = [sys.executable, "-m", "django", "runserver", "--nostatic", where]
    os.environ["TOPOUT_DATA"] = str(settings.DATA_FOLDER)  # it may have been a relative path
    os.chdir(settings.PACKAGE.parent)  # `python -m` imports from here first
    if os.name == "nt":  # where exec would detach the server from the terminal
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)


def watch_static_files(sender: BaseReloader, **kwargs: Any) -> None:
    """Restart when one changes: only a new hash gets past browsers' caches and the offline copy."""
    sender.watch_dir(settings.STATIC_FOLDER, "**/*")
