"""Django's development server, which follows changes to code, templates and static files.

Granian's reloader would fork its workers from a process that has already imported the old code.
"""

import os
import subprocess
import sys
from contextlib import suppress
from typing import Any, NoReturn

from django.conf import settings
from django.core.management import execute_from_command_line
from django.template.autoreload import watch_for_template_changes
from django.utils.autoreload import BaseReloader, autoreload_started

from tracker.site import network


def become_development_server(address: str, port: int) -> NoReturn:
    """Replace this process with `runserver`, which outlives a syntax error as `topout` cannot."""
    where = network.http_url(address, port).removeprefix("http://")
    command = [sys.executable, "-m", __name__, "runserver", "--nostatic", where]
    os.environ["TOPOUT_DATA"] = str(settings.DATA_FOLDER)  # it may have been a relative path
    os.chdir(settings.PACKAGE.parent)  # `python -m` imports from here first
    if os.name == "nt":  # where exec would detach the server from the terminal
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)


def watch_static_files(sender: BaseReloader, **kwargs: Any) -> None:
    """Restart when one changes: only a new hash gets past browsers' caches and the offline copy."""
    sender.watch_dir(settings.STATIC_FOLDER, "**/*")


def _watch_templates(sender: BaseReloader, **kwargs: Any) -> None:
    """Finding them imports the template tags, and a slip in any model would end the reloader."""
    with suppress(Exception):  # the server's own thread reports it
        watch_for_template_changes(sender, **kwargs)


if __name__ == "__main__":
    autoreload_started.disconnect(dispatch_uid="template_loaders_watch_changes")
    autoreload_started.connect(_watch_templates)
    execute_from_command_line()
