"""Tell a workbook from text, and name the files that are neither."""

import re
from typing import IO

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tracker.exchange.decoding import unicode_encoding
from tracker.exchange.reading import UnreadableFile

_SIGNATURES = [
    (rb"%PDF-", gettext_lazy("a PDF")),
    (
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\x00|MM\x00\*|....ftyp(heic|avif)",
        gettext_lazy("an image"),
    ),
    (rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a", gettext_lazy("a compressed archive")),
    (rb"SQLite format 3", gettext_lazy("a database")),
    (rb"\{\\rtf", gettext_lazy("a word processor's document")),
]
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1e]")


def wrong_file(kind: object) -> UnreadableFile:
    message = _("This file is %(kind)s. Save the results as CSV or xlsx, and import that.")
    return UnreadableFile(message % {"kind": kind}, "wrong_file")


def is_workbook(file: IO[bytes]) -> bool:
    """Whether it is in a container that workbooks use: a zip archive, or Office's older one."""
    file.seek(0)
    return file.read(4) == b"\xd0\xcf\x11\xe0" or is_zip(file)


def is_zip(file: IO[bytes]) -> bool:
    file.seek(0)
    return file.read(4) in (b"PK\x03\x04", b"PK\x05\x06")


def check_is_text(file: IO[bytes]) -> None:
    encoding = unicode_encoding(file)
    head = file.read(4096)
    for signature, kind in _SIGNATURES:
        if re.match(signature, head, re.DOTALL):
            raise wrong_file(kind)
    text = head.decode(encoding, "replace")
    if len(_CONTROL.findall(text)) > len(text) / 50:
        raise wrong_file(_("binary data, not text"))
