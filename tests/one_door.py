"""Fail any test in which the product writes a play or a seat other than through the writer."""

import re
import sys
from pathlib import Path

from django.db.models import deletion

import tracker
from tracker.clubs.models import Club

ROOT = str(Path(tracker.__file__).parent)
WRITE = re.compile(r'(INSERT INTO|UPDATE|DELETE FROM) "plays_(play|seat)"')
PLUMBING = ("/storage/",)
# Besides the writer's own statements: whole installations and whole clubs.
DOORS = ("/plays/storing.py", "/backups/", "/migrations/", "/clubs/deleting.py")


class SideDoor(AssertionError):
    pass


def guard(execute, sql, params, many, context):
    if WRITE.match(sql) and (source := _source()) and not any(door in source for door in DOORS):
        raise SideDoor(f"tracker{source} wrote past the writer: {sql[:60]}")
    return execute(sql, params, many, context)


def _source():
    """The product's file nearest to the statement. None for a test's own, or a club's deletion."""
    frame = sys._getframe()
    while frame := frame.f_back:
        path = frame.f_code.co_filename
        if path == deletion.__file__ and Club in getattr(frame.f_locals.get("self"), "data", ()):
            return None
        if path.startswith(ROOT + "/") and not any(part in path for part in PLUMBING):
            return path.removeprefix(ROOT)
    return None
