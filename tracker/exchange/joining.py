from collections.abc import Sequence
from io import BytesIO
from os import SEEK_END
from shutil import copyfileobj
from typing import IO

from django.utils.translation import gettext as _

from tracker.exchange.formats import is_xml
from tracker.exchange.reading import Source, UnreadableFile


def join_pages(files: Sequence[IO[bytes]]) -> IO[bytes]:
    """BoardGameGeek gives a history 100 plays a page, and a night may straddle two."""
    if len(files) == 1:
        return files[0]
    size = 0
    for file in files:
        page = Source(file)
        if not is_xml(page):
            raise UnreadableFile(
                _("Only BoardGameGeek pages go together. Take one file at a time.")
            )
        page.check_size(size := size + file.seek(0, SEEK_END))
    joined = BytesIO()
    for file in files:
        file.seek(0)
        copyfileobj(file, joined)
    return joined
