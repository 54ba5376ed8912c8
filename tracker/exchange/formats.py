"""The file formats: which reader a file's content calls for, and which writer a name does."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from django.utils.translation import gettext as _

from tracker.clubs.models import Club
from tracker.exchange.decoding import unicode_encoding
from tracker.exchange.readers.bgg import read_bgg
from tracker.exchange.readers.bgg_refusals import check_is_no_refusal
from tracker.exchange.readers.bgstats import read_bgstats
from tracker.exchange.readers.json_files import read_json
from tracker.exchange.readers.sheets import read_sheet
from tracker.exchange.readers.topout import read_topout
from tracker.exchange.reading import Reading, Source, UnreadableFile
from tracker.exchange.writers.bgstats import write_bgstats
from tracker.exchange.writers.sheet import write_sheet
from tracker.exchange.writers.topout import FORMAT, write_topout
from tracker.storage.snapshots import snapshot

CHUNK = 64 * 1024
_OWN_EXPORT = re.compile(rf'\{{\s*"format"\s*:\s*"{FORMAT}"')
# With a comment or a code fence before it, it is still best refused as JSON.
_JSON = re.compile(r'((//|```).*\s*)?\{|\[\s*([\[\]{"0-9]|$)')


class Export(NamedTuple):
    write: Callable[[Club], Iterator[str]]
    extension: str
    media_type: str


EXPORTS = {
    "csv": Export(write_sheet, "csv", "text/csv; charset=utf-8"),
    "json": Export(write_topout, "json", "application/json"),
    "bgstats": Export(write_bgstats, "bgsplay", "application/json"),
}


def read(source: Source) -> Reading:
    """Read a file in whichever format its content shows.

    Raises `UnreadableFile`, now or while the reading's items are gone through.
    """
    if is_xml(source):
        return read_bgg(source)
    opening = _opening(source)
    if not _JSON.match(opening):
        return read_sheet(source)
    if not (source.streams_own_exports and _OWN_EXPORT.match(opening)):
        source.check_size()
    section = read_json(source)
    if section("format") == FORMAT:
        return read_topout(section)
    if section("plays") is not None and section("games") is not None:
        return read_bgstats(section)
    raise UnreadableFile(_("This JSON file is neither a Topout export nor a BG Stats file."))


def is_xml(source: Source) -> bool:
    """Whether the file begins as XML does. Refuses a saved refusal from BoardGameGeek."""
    check_is_no_refusal(opening := _opening(source))
    return opening.startswith("<")


def export(club: Club, format: str) -> Iterator[bytes]:
    """Write the club as of one moment, in pieces of a size worth sending.

    `format` is a key of `EXPORTS`.
    """
    with snapshot():
        chunk = bytearray()
        for text in EXPORTS[format].write(club):
            chunk += text.encode()
            if len(chunk) >= CHUNK:
                yield bytes(chunk)
                chunk.clear()
    yield bytes(chunk)


def _opening(source: Source) -> str:
    encoding = unicode_encoding(source.file)
    text = source.file.read(4096).decode(encoding, errors="replace")
    source.file.seek(0)
    return text.lstrip("\ufeff \t\r\n")
