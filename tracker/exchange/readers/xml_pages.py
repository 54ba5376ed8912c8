"""The text of XML documents joined end to end, each in an encoding of its own."""

import codecs
import re
from collections.abc import Iterator
from io import BytesIO

from django.utils.translation import gettext as _

from tracker.exchange.decoding import unicode_encoding
from tracker.exchange.reading import MEGABYTE, UnreadableFile

_HEAD = 1024
_DECLARATION = re.compile(r"<\?xml\s[^<>]*\?>|<!DOCTYPE\s+plays\s*>", re.IGNORECASE)
_DECLARED_ENCODING = re.compile(rb"""<\?xml\s[^<>]*?encoding\s*=\s*["']([\w.:-]{1,40})["']""")
_UTF8_LETTER = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xf4][\x80-\xbf]{2}")
_CONTROL = re.compile("[\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_REFERENCE = re.compile(r"&#(?:x([0-9a-fA-F]{1,6})|([0-9]{1,7}));")
_LONGEST_REFERENCE = 10


def joined_text(data: bytes, root: str) -> Iterator[str]:
    """In pieces, without the declarations and the control characters that a parser refuses."""
    start = 0
    while start < len(data):
        encoding = _code_units(data[start : start + _HEAD])
        end = _end_of_document(data, start, root, encoding)
        document = memoryview(data)[start:end]
        if encoding == "utf-8":
            encoding = _byte_encoding(document)
        try:
            yield from _tidied(_decoded(document, encoding))
        except UnicodeError:
            message = _("The file is damaged: part of it is not %(encoding)s text.")
            raise UnreadableFile(message % {"encoding": encoding.upper()}) from None
        start = end


def _code_units(head: bytes) -> str:
    """With the byte order spelled out, so that text can be searched for as bytes."""
    if head[:4] == codecs.BOM_UTF32_LE or head[1:4] == bytes(3):
        return "utf-32-le"
    if head[:2] == bytes(2):
        return "utf-32-be"
    # Only the first few bytes: a short document may be followed by one in another encoding.
    encoding = unicode_encoding(BytesIO(head[:8]))
    if encoding == "utf-16":
        return "utf-16-le" if head.startswith(codecs.BOM_UTF16_LE) else "utf-16-be"
    return encoding.removesuffix("-sig")


def _end_of_document(data: bytes, start: int, root: str, encoding: str) -> int:
    def after(text: str, position: int) -> int:
        found = data.find(text.encode(encoding), position)
        return len(data) if found < 0 else found + len(text.encode(encoding))

    end = after(">", after(f"<{root}", start))
    if not data.endswith("/>".encode(encoding), start, end):
        end = after(">", after(f"</{root}", end))
    spaces = b"|".join(re.escape(space.encode(encoding)) for space in " \t\r\n")
    trailing = re.compile(b"(?:%b)*+" % spaces).match(data, end)
    return trailing.end() if trailing else end


def _byte_encoding(document: memoryview) -> str:
    """Editors save in another encoding and leave the declaration, so the bytes count for more."""
    declared = _declared_encoding(document)
    if all(map(bytes.isascii, _pieces(document))):
        return declared or "utf-8"
    if bytes(document[:3]) == codecs.BOM_UTF8 or _decodes(document, "utf-8"):
        return "utf-8"
    if declared in (None, "utf-8", "ascii"):
        return "utf-8" if _UTF8_LETTER.search(document) else "cp1252"
    return "cp1252" if declared == "iso8859-1" and _decodes(document, "cp1252") else declared


def _declared_encoding(document: memoryview) -> str | None:
    if not (match := _DECLARED_ENCODING.search(bytes(document[:_HEAD]))):
        return None
    try:
        name = codecs.lookup(match[1].decode()).name
        # Python also has codecs that are no character sets.
        is_charset = name != "idna" and "escape" not in name
        return name if is_charset and match[0].decode(name) == match[0].decode() else None
    except (LookupError, UnicodeError):
        return None


def _pieces(document: memoryview) -> Iterator[bytes]:
    for start in range(0, len(document), MEGABYTE):
        yield bytes(document[start : start + MEGABYTE])


def _decoded(document: memoryview, encoding: str) -> Iterator[str]:
    return codecs.iterdecode(_pieces(document), encoding)


def _decodes(document: memoryview, encoding: str) -> bool:
    try:
        return all(_decoded(document, encoding))
    except UnicodeError:
        return False


def _tidied(pieces: Iterator[str]) -> Iterator[str]:
    text = next(pieces, "").lstrip("\ufeff")
    # Line ends stay, so that an error names the right line.
    text = _DECLARATION.sub(lambda match: "\n" * match[0].count("\n"), text[:_HEAD]) + text[_HEAD:]
    for piece in pieces:
        cut = text.rfind("&", -_LONGEST_REFERENCE)
        ready, held = (text, "") if cut < 0 else (text[:cut], text[cut:])
        yield _without_controls(ready)
        text = held + piece
    yield _without_controls(text)


def _without_controls(text: str) -> str:
    return _REFERENCE.sub(_allowed_reference, _CONTROL.sub(" ", text))


def _allowed_reference(match: re.Match[str]) -> str:
    code = int(match[1], 16) if match[1] else int(match[2])
    allowed = code in b"\t\n\r" if code < 0x20 else code < 0xD800 or 0xE000 <= code < 0xFFFE
    return match[0] if allowed or 0x10000 <= code <= 0x10FFFF else " "
