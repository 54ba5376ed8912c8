"""Parse a JSON object of long lists, an entry at a time and within the limits."""

import codecs
import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from os import SEEK_END
from typing import IO, Any

from django.utils.translation import gettext as _

from tracker.exchange.decoding import unicode_encoding
from tracker.exchange.reading import MEGABYTE, Source, UnreadableFile, check_play_count
from tracker.web.nesting import MAX_NESTING, too_deep_message

Sections = Callable[[str], Any]
"""Gives the value of a top-level key, or None. A list may come as an iterator."""

MAX_OTHER_ENTRIES = 100_000
"""In all the lists but the plays, together."""

_LONGEST_VALUE = 2 * MEGABYTE
_BATCH = 32 * 1024
_MOST_KEYS = 200
_SPACE = re.compile(r"[ \t\r\n]*")
_COMMA = re.compile(r"[ \t\r\n]*,[ \t\r\n]*(?=[^ \t\r\n])")
_SQUARE = bytes.maketrans(b"{}", b"[]")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_decode = json.JSONDecoder().raw_decode


def read_json(source: Source) -> Sections:
    """Goes through the file once first, so that damage is found before anything is imported."""
    encoding = unicode_encoding(source.file)
    # The caller lets only Topout's own exports past the limit on size, and they have no limits.
    is_limited = source.file.seek(0, SEEK_END) <= source.max_bytes
    try:
        try:
            starts = _survey(_Cursor(source.file, encoding), is_limited)
        except UnicodeError:
            if encoding != "utf-8" or _has_utf8_letters(source.file):
                raise
            encoding = "cp1252"  # what an older Windows editor saves
            starts = _survey(_Cursor(source.file, encoding), is_limited)
    except UnicodeError:
        raise UnreadableFile(_("The JSON is damaged: it holds unreadable text.")) from None

    def section(key: str) -> Any:
        if key not in starts:
            return None
        cursor = _Cursor(source.file, encoding, starts[key])
        return chain.from_iterable(cursor.batches()) if cursor.peek() == "[" else cursor.value()

    return section


def _survey(cursor: "_Cursor", is_limited: bool) -> dict[str, int]:
    """Where the value of each top-level key starts. Empty if it is no file of either tracker."""
    starts: dict[str, int] = {}
    if cursor.peek() == "[":
        next(cursor.batches(depth=1), None)
        return starts
    plays = others = 0
    for number, key in enumerate(cursor.keys()):
        if number > _MOST_KEYS:
            return {}
        starts[key[:100]] = cursor.offset
        if cursor.peek() != "[":
            cursor.value(depth=1)
            continue
        for batch in cursor.batches(depth=2):
            if is_limited and key == "plays":
                check_play_count(plays := plays + len(batch))
            elif is_limited and (others := others + len(batch)) > MAX_OTHER_ENTRIES:
                message = _("The file is over the limit of 100,000 entries besides its plays.")
                raise UnreadableFile(message, "too_many_entries")
    cursor.expect("")
    return starts


class _Cursor:
    """A place in the file's text. Several can read one file by turns.

    Values are checked for nesting if they are given the `depth` at which they stand.
    """

    def __init__(self, file: IO[bytes], encoding: str, offset: int = 0) -> None:
        self._pieces = codecs.iterdecode(_chunks(file), encoding)
        self._text, self._at = "", offset
        self._dropped = self._lines = self._column = 0
        self._has_all = False

    @property
    def offset(self) -> int:
        return self._dropped + self._at

    def peek(self) -> str:
        """The next character that is no space, or "" at the end."""
        while True:
            self._fill()
            start = self._at
            if space := _SPACE.match(self._text, start):
                self._at = space.end()
            if self._at == start:
                return self._text[start : start + 1]

    def expect(self, *marks: str) -> str:
        if (mark := self.peek()) not in marks:
            raise self._damage(self._at)
        self._at += len(mark)
        return mark

    def keys(self) -> Iterator[str]:
        """Those of an object. The caller reads each one's value before asking for the next."""
        self.expect("{")
        mark = self.expect("}") if self.peek() == "}" else ","
        while mark == ",":
            if self.peek() != '"':
                raise self._damage(self._at)
            key = self.value()
            self.expect(":")
            yield key
            mark = self.expect(",", "}")

    def value(self, depth: int | None = None) -> Any:
        return self._values(0, depth)[0]

    def batches(self, depth: int | None = None) -> Iterator[list[Any]]:
        """The entries of a list, a few at a time."""
        self.expect("[")
        mark = self.expect("]") if self.peek() == "]" else ","
        while mark == ",":
            yield self._values(_BATCH, depth)
            mark = self.expect(",", "]")

    def _values(self, span: int, depth: int | None) -> list[Any]:
        """One value, and those after it that start within `span` characters."""
        self.peek()
        text, start, values = self._text, self._at, []
        at, stop, find_comma = start, start + span, _COMMA.match
        try:
            while True:
                value, end = _decode(text, at)
                values.append(value)
                if not (comma := find_comma(text, end, stop)):
                    break
                at = comma.end()
        except RecursionError:
            raise UnreadableFile(too_deep_message()) from None
        except json.JSONDecodeError as error:
            is_endless = error.msg.startswith("Unterminated") and not self._has_all
            if is_endless or error.pos - at > _LONGEST_VALUE:
                raise self._too_long(at) from None
            raise self._damage(error.pos) from None
        except ValueError:  # a number with thousands of digits
            raise self._damage(at) from None
        if end - at > _LONGEST_VALUE:
            raise self._too_long(at)
        if depth is not None and _nests_deeper(text[start:end], MAX_NESTING - depth):
            raise UnreadableFile(too_deep_message())
        self._at = end
        return values

    def _fill(self) -> None:
        """Hold enough text for a whole batch that ends in the longest value."""
        while not self._has_all and len(self._text) - self._at < _LONGEST_VALUE + 2 * _BATCH:
            done = min(self._at, len(self._text))
            self._lines, self._column = self._place(done)
            piece = next(self._pieces, "")
            self._text, self._has_all = self._text[done:] + piece, not piece
            self._dropped, self._at = self._dropped + done, self._at - done

    def _place(self, at: int) -> tuple[int, int]:
        """Line and column, counted from 0."""
        line_start = self._text.rfind("\n", 0, at) + 1
        if not line_start:
            return self._lines, self._column + at
        return self._lines + self._text.count("\n", 0, at), at - line_start

    def _damage(self, at: int) -> UnreadableFile:
        message = _("The JSON is damaged or cut short at line %(line)d, column %(column)d.")
        return self._refusal(message, at)

    def _too_long(self, at: int) -> UnreadableFile:
        message = _("The entry at line %(line)d, column %(column)d is over the limit of 2 MB.")
        return self._refusal(message, at)

    def _refusal(self, message: str, at: int) -> UnreadableFile:
        line, column = self._place(at)
        return UnreadableFile(message % {"line": line + 1, "column": column + 1})


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    position = file.seek(0)
    for chunk in iter(partial(file.read, MEGABYTE), b""):
        yield chunk
        position = file.seek(position + len(chunk))


def _nests_deeper(text: str, levels: int) -> bool:
    """Judges valid JSON by its brackets, which is far quicker than walking what it holds."""
    data = text.encode()
    if b"\\" in data:
        data = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = data.translate(_SQUARE, _NOT_STRUCTURE).replace(b'""', b"")
    brackets = b"".join(marks.split(b'"')[::2])
    for _level in range(levels):
        brackets = brackets.replace(b"[]", b"")
    return bool(brackets)


def _has_utf8_letters(file: IO[bytes]) -> bool:
    """Then a stray byte is damage, and no sign of another encoding."""
    return not all(map(str.isascii, codecs.iterdecode(_chunks(file), "utf-8", "ignore")))
