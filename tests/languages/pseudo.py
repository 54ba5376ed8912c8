"""A pseudo-language: German, with each translated text in brackets. What is left was not marked."""

import re
from contextlib import contextmanager
from html.parser import HTMLParser
from pathlib import Path
from unittest import mock

import polib
from django.contrib import admin, auth
from django.core.cache import cache
from django.utils.translation import trans_real

READ_ALOUD = {"alt", "aria-label", "aria-valuetext", "placeholder", "title", "data-confirm"}
FOR_MACHINES = {
    *("style", "d", "points", "transform", "viewbox", "opacity", "fill-opacity", "datetime"),
    *("x", "y", "x1", "x2", "y1", "y2", "cx", "cy", "r", "width", "height", "min", "max", "step"),
}
NOT_PROSE = {"script", "style", "code", "pre", "kbd", "textarea"}
_INNERMOST = re.compile(r"⟦[^⟦⟧]*⟧")


def marked_by_django():
    """Its own German lacks a few of these."""
    paths = (Path(app.__file__).parent / "locale/en/LC_MESSAGES/django.po" for app in (admin, auth))
    return {entry.msgid for path in paths for entry in polib.pofile(path)}


@contextmanager
def bracketed():
    djangos = marked_by_django()
    german = trans_real.translation("de")
    one, many = german.gettext, german.ngettext

    def gettext(text):
        is_known = text in djangos or text in german._catalog or (text, 0) in german._catalog
        return f"⟦{one(text)}⟧" if is_known else text

    def ngettext(text, plural, number):
        found = many(text, plural, number)
        return f"⟦{found}⟧" if (text, 0) in german._catalog else found

    cache.clear()
    with mock.patch.multiple(german, gettext=gettext, ngettext=ngettext):
        yield


def outside_brackets(text):
    while text != (text := _INNERMOST.sub(" ", text)):
        pass
    return text


class Page(HTMLParser):
    """What a page says to people, what it says to machines, and where it leads."""

    def __init__(self, html):
        super().__init__()
        self.texts, self.labels, self.figures, self.links = [], [], [], []
        self._unread = []  # the element that is no prose, and those of its kind inside it
        self.feed(html)

    @property
    def prose(self):
        return " ".join([*self.texts, *self.labels])

    def handle_starttag(self, tag, attributes):
        attributes = {name: value or "" for name, value in attributes}
        is_unread = tag in NOT_PROSE or "hidden" in attributes.get("class", "").split()
        if tag in self._unread or (is_unread and not self._unread and tag != "input"):
            self._unread.append(tag)
        if tag == "a" and "href" in attributes:
            self.links.append(attributes["href"])
        machine_value = tag in ("progress", "meter") or attributes.get("type") in ("date", "range")
        for name, value in attributes.items():
            if name in READ_ALOUD or (name == "value" and attributes.get("type") == "submit"):
                self.labels.append(value)
            elif name in FOR_MACHINES or (name == "value" and machine_value):
                self.figures.append((tag, name, value))

    def handle_endtag(self, tag):
        if tag in self._unread:
            self._unread.pop()

    def handle_data(self, data):
        if not self._unread:
            self.texts.append(data)
