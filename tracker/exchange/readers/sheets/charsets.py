"""Which encoding a CSV file is in, when it may date from before Unicode."""

import codecs
import re
from functools import partial
from typing import IO

from django.utils.translation import gettext as _

from tracker.exchange.decoding import unicode_encoding
from tracker.exchange.reading import MEGABYTE, UnreadableFile

# What Excel writes as "CSV" in the West, "CSV (Macintosh)", "CSV (MS-DOS)", and in central Europe.
_CODE_PAGES = ("cp1252", "mac_roman", "cp850", "cp1250")
_COMMON_LETTERS = "áäåçèéëíñóöøüß"
_OTHER_LETTERS = "àâãæêìîïðòôõùúûýþÿœšžąćčďęěłńňőřśşťůűźżă"
_ODD = 5
_WORD = re.compile(rb"[A-Za-z]?[\x80-\xff]+[A-Za-z]?")
# Apart, since a pattern that starts with a fixed byte is searched for many times as fast.
_UTF8_LETTERS = [re.compile(rb"\xc3[\x80-\xbf]"), re.compile(rb"\xe2\x80[\x80-\xbf]")]
_ENOUGH_WORDS = 1000
_SAMPLED_MEGABYTES = 3


def find_encoding(file: IO[bytes]) -> str:
    encoding = unicode_encoding(file)
    line = _first_bad_line(file, encoding)
    if line is None:
        return encoding
    if encoding == "utf-8" and (page := _code_page(file)):
        return page
    message = _(
        "Line %(line)d has characters that are damaged, or in an encoding that cannot be told. "
        "Save the sheet as “CSV UTF-8” or xlsx."
    )
    raise UnreadableFile(message % {"line": line}, "encoding")


def _first_bad_line(file: IO[bytes], encoding: str) -> int | None:
    file.seek(0)
    decoder = codecs.getincrementaldecoder(encoding)()
    line = 1
    try:
        for chunk in iter(partial(file.read, MEGABYTE), b""):
            line += decoder.decode(chunk).count("\n")
        decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        return line + error.object[: error.start].count(b"\n")
    return None


def _code_page(file: IO[bytes]) -> str | None:
    """The one in which the accented words look most like words."""
    words, partly_utf8 = _sample(file)
    not_latin = sum(bool(re.search(rb"[\x80-\xff]{3}", word)) for word in words) > len(words) / 3
    if partly_utf8 or not_latin:
        return None
    oddities = {
        page: [score for word in words for score in _oddities(word.decode(page, "replace"))]
        for page in _CODE_PAGES
    }
    if _ODD not in oddities["cp1252"]:
        return "cp1252"
    return min(_CODE_PAGES, key=lambda page: sum(oddities[page]))


def _sample(file: IO[bytes]) -> tuple[list[bytes], bool]:
    """The first accented words, and whether any letter is in UTF-8."""
    file.seek(0)
    words: dict[bytes, None] = {}
    sampled = 0
    while len(words) < _ENOUGH_WORDS and (chunk := file.read(MEGABYTE)):
        if chunk.isascii():
            continue
        if any(letter.search(chunk) for letter in _UTF8_LETTERS):
            return [], True
        if (sampled := sampled + 1) <= _SAMPLED_MEGABYTES:
            words |= dict.fromkeys(word[:20] for word in _WORD.findall(chunk))
    return list(words)[: 5 * _ENOUGH_WORDS], False


def _oddities(word: str) -> list[int]:
    return [
        _oddity(before, char, after)
        for before, char, after in zip(f" {word}", word, f"{word[1:]} ", strict=False)
        if not char.isascii()
    ]


def _oddity(before: str, char: str, after: str) -> int:
    if char.lower() in _COMMON_LETTERS + _OTHER_LETTERS:
        if char.isupper() and before.islower():
            return _ODD
        return 0 if char.lower() in _COMMON_LETTERS else 1
    if char in "’´”»–—…\xa0" or (char in "‘“„«¡¿" and not before.isalpha()):
        return 0
    return _ODD if before.isalpha() or after.isalpha() else 0
