"""How far an import has come."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from enum import Enum
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext as _

from tracker.web.formats import written_count


class Stage(Enum):
    CHECKING, STORING, RATING = range(3)


OnProgress = Callable[[Stage, int, int], None]
"""Takes the stage, how many plays it has done, and of how many if that is known."""


def in_words(stage: Stage, done: int, total: int) -> str:
    wording = {
        Stage.CHECKING: _("Checked %(done)s plays…"),
        Stage.STORING: _("Stored %(done)s of %(total)s plays…"),
        Stage.RATING: _("Working out the ratings…"),
    }
    return wording[stage] % {"done": written_count(done), "total": written_count(total)}


@contextmanager
def noting(upload: int) -> Iterator[OnProgress]:
    """Keep it where the page can ask for it: in a file, since the database is being written."""

    def note(stage: Stage, done: int, total: int) -> None:
        with suppress(OSError):
            _path(upload).write_text(in_words(stage, done, total), encoding="utf-8")

    try:
        yield note
    finally:
        _path(upload).unlink(missing_ok=True)


def noted(upload: int) -> str:
    """Empty if no import of it is under way on this machine."""
    with suppress(OSError):
        return _path(upload).read_text(encoding="utf-8", errors="replace")
    return ""


def _path(upload: int) -> Path:
    folder: Path = settings.DATA_FOLDER
    return folder / f"importing-{upload}"
