"""Parse JSON, whole or a record at a time, within the limits."""

import codecs
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import ijson
from django.utils.translation import gettext as _

from tracker.exchange.decoding import unicode_encoding
from tracker.exchange.reading import Source, UnreadableFile
from tracker.web.nesting import MAX_NESTING, is_too_deep, too_deep_message

Sections = Callable[[str], Any]
"""Gives the value of a top-level key, or None. A list may come as an iterator."""

_DEPTHS = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


def load_json(source: Source) -> Any:
    source.check_size()
    encoding = unicode_encoding(source.file)
    content = source.file.read()
    try:
        document = json.loads(_decoded(content, encoding))
    except RecursionError:
        raise UnreadableFile(too_deep_message()) from None
    except json.JSONDecodeError as error:
        message = _("The JSON is damaged or cut short at line %(line)d, column %(column)d.")
        raise UnreadableFile(message % {"line": error.lineno, "column": error.colno}) from None
    except ValueError:
        raise UnreadableFile(_("The JSON is damaged: it holds unreadable text.")) from None
    if is_too_deep(document):
        raise UnreadableFile(too_deep_message())
    return document


def stream_json(source: Source) -> Sections:
    """For an object of any size. Goes through it once first, so that damage is found early."""
    try:
        lists = _survey(source)
    except (ijson.JSONError, ValueError, ArithmeticError):
        # The ordinary parser copes with more, and can say where the damage is.
        with _unless_too_large():
            document: dict[str, Any] = load_json(source)
        return document.get

    def section(key: str) -> Any:
        if key in lists:
            return ijson.items(_as_utf8(source), f"{key}.item", use_float=True)
        return next(ijson.items(_as_utf8(source), key, use_float=True), None)

    return section


def _survey(source: Source) -> set[str]:
    """The top-level keys that hold lists."""
    depth, key, lists = 0, "", set()
    for event, value in ijson.basic_parse(_as_utf8(source), use_float=True):
        if depth == 1:
            if event == "map_key":
                key = value
            elif event == "start_array":
                lists.add(key)
        if (depth := depth + _DEPTHS.get(event, 0)) > MAX_NESTING:
            raise UnreadableFile(too_deep_message())
    return lists


@contextmanager
def _unless_too_large() -> Iterator[None]:
    try:
        yield
    except UnreadableFile as refusal:
        if refusal.code == "too_large":
            raise UnreadableFile(_("The JSON is damaged or cut short.")) from None
        raise


def _as_utf8(source: Source) -> Any:
    encoding = unicode_encoding(source.file)
    return (
        source.file if encoding == "utf-8" else codecs.EncodedFile(source.file, "utf-8", encoding)
    )


def _decoded(content: bytes, encoding: str) -> str:
    if encoding == "utf-8":
        with suppress(UnicodeDecodeError):
            return content.decode()
        # What an older Windows editor saves. A stray byte in real UTF-8 is damage instead.
        if content.decode(errors="ignore").isascii():
            return content.decode("cp1252")
    return content.decode(encoding)
